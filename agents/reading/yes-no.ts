import type { Subject } from "../../core/subject.js";
import { type Reply, readReply } from "./reply.js";

/** Reads the answer to a yes/no question, plain or as JSON `{"explanation", "answer"}`; `undefined` if unreadable. */
export function readYesNo(reply: Reply, subject?: Subject): { yes: boolean; explanation: string } | undefined {
  const reading = readReply(reply, "yes-no", subject);
  return reading && { yes: reading.yes, explanation: reading.explanation };
}
