import { describe, expect, test } from "vitest";
import { DELIVERY, SENT } from "../../zoo/faulty.ts";
import { GO, onlyFinding } from "./explained.ts";

describe("a failing run is a table", () => {
  test("of the reference's arrival and delivery beside the port's delay", async () => {
    // Seed 2 loses the first message four times at 0.5, and not the second.
    expect(await onlyFinding([DELIVERY, "arrival"])).toMatchObject({
      requests: ["simulate 2 0.5 2 0 2 2 1 1"],
      messages: [
        { message: 0, stream: 0, sent: 0, lost: 4, arrives: 17, delivered: 17, delay: 17, actual: 17, wrong: false },
        { message: 1, stream: 0, sent: 1, lost: 0, arrives: 2, delivered: 17, delay: 16, actual: 1, wrong: true },
      ],
      nearest: null,
    });
  });

  test("of the few messages that matter, where it is long", async () => {
    const edits = [SENT, `${SENT} if (i === 600) lastDelivery.clear();`];
    const { messages, offset } = await onlyFinding(edits, GO, ["simulate 1 0.5 60 0 2 2000 0.1 1"]);
    expect([messages.map(({ message }) => message), offset]).toEqual([[598, 599, 600], 598]);
  });
});
