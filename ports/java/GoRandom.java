/** Go's rand.New(rand.NewSource(seed)).Float64(). */
public final class GoRandom {
    private static final int SIZE = 607;
    private static final long MODULUS = Integer.MAX_VALUE;

    private final long[] slots = new long[SIZE];
    private long state;
    private int tap = 0;
    private int feed = 334;

    public GoRandom(long seed) {
        state = Math.floorMod(seed, MODULUS);
        if (state == 0) state = 89482311;
        for (int i = 0; i < 20; i++) step();
        for (int i = 0; i < SIZE; i++) slots[i] = (step() << 40) ^ (step() << 20) ^ step() ^ SeedTable.ENTRIES[i];
    }

    private long step() {
        state = state * 48271 % MODULUS;
        return state;
    }

    /** Go's Int63. docs/porting.md builds Intn and the other draws on it. */
    public long int63() {
        tap = (tap + SIZE - 1) % SIZE;
        feed = (feed + SIZE - 1) % SIZE;
        slots[feed] += slots[tap];
        return slots[feed] & Long.MAX_VALUE;
    }

    /** A number from [0, 1). */
    public double draw() {
        double value = int63() / 0x1p63;
        return value < 1 ? value : draw();
    }
}
