// Go's rand.New(rand.NewSource(seed)).Float64().
public sealed class GoRandom
{
    const int Size = 607;
    const long Modulus = int.MaxValue;
    const double TwoTo63 = 9223372036854775808.0;

    readonly long[] slots = new long[Size];
    long state;
    int tap = 0;
    int feed = 334;

    public GoRandom(long seed)
    {
        state = (seed % Modulus + Modulus) % Modulus;
        if (state == 0) state = 89482311;
        for (int i = 0; i < 20; i++) Step();
        for (int i = 0; i < Size; i++) slots[i] = (Step() << 40) ^ (Step() << 20) ^ Step() ^ SeedTable.Entries[i];
    }

    long Step() => state = state * 48271 % Modulus;

    // Go's Int63. docs/porting.md builds Intn and the other draws on it.
    public long Int63()
    {
        tap = (tap + Size - 1) % Size;
        feed = (feed + Size - 1) % Size;
        slots[feed] = unchecked(slots[feed] + slots[tap]);
        return slots[feed] & long.MaxValue;
    }

    // A number from [0, 1).
    public double Draw()
    {
        double value = Int63() / TwoTo63;
        return value < 1 ? value : Draw();
    }
}
