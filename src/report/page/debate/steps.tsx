import type { JSX } from "preact";
import type { ChatReply, ChatRequest, ToolCall } from "../../../../core/chat.js";
import type { Names } from "../../../run/print/names.js";
import type { Step } from "../../data.js";
import { dollars, duration, number, turnName } from "../wording.js";
import { Fold } from "./fold.js";

const ORIGINS = { live: "", none: "", batch: "from a batch", cache: "from the cache", log: "from another run" };
const TITLES = { model: "Prompt and raw reply", retrieval: "Retrieval", tool: "Tool request" };

export function Raw({ label, text }: { label: string; text: string | undefined }): JSX.Element | null {
  if (text === undefined) return null;
  return (
    <>
      <h4>{label}</h4>
      <pre class="raw">{text}</pre>
    </>
  );
}

const indented = (value: unknown): string | undefined => JSON.stringify(value, null, 2);
const callsText = (calls?: readonly ToolCall[]): string | undefined =>
  calls?.map((call) => `${call.name} ${call.arguments}`).join("\n");

function Exchange({ request, reply }: { request: ChatRequest; reply: ChatReply | undefined }): JSX.Element {
  const { messages, ...rest } = request;
  return (
    <>
      {messages.map(({ role, content, toolCalls }, index) => (
        <div key={index}>
          <Raw label={role} text={content} />
          <Raw label="Tools called" text={callsText(toolCalls)} />
        </div>
      ))}
      <Raw label="Reasoning" text={reply?.reasoning} />
      <Raw label={reply?.cutOff ? "Raw reply, cut off at the output cap" : "Raw reply"} text={reply?.text} />
      <Raw label="Tools called" text={callsText(reply?.toolCalls)} />
      <Raw label="Notes" text={reply?.notes?.join("\n")} />
      {Object.keys(rest).length > 0 && (
        <Fold title="The rest of the request">
          <pre class="raw">{indented(rest)}</pre>
        </Fold>
      )}
    </>
  );
}

function StepFold({ step, names }: { step: Step; names: Names | undefined }): JSX.Element {
  const { kind, request, value, failure, ms, cost } = step;
  const reply = kind === "model" ? (value as ChatReply | undefined) : undefined;
  const facts = [
    failure?.reason,
    reply?.usage && `${number(reply.usage.input)} tokens in, ${number(reply.usage.output)} out`,
    ms !== undefined && duration(ms),
    cost && dollars(cost),
    ORIGINS[step.origin],
  ];
  const whose = names ? `: ${step.agent}, ${turnName(names, step).toLowerCase()}` : "";
  return (
    <Fold title={(step.title ?? TITLES[kind]) + whose} note={facts.filter(Boolean).join(" · ")}>
      {kind === "model" ? (
        <>
          <p class="facts">Sent to {step.model}</p>
          <Exchange request={request as unknown as ChatRequest} reply={reply} />
        </>
      ) : (
        <>
          <Raw label="Request" text={indented(request)} />
          <Raw label="Result" text={indented(value)} />
        </>
      )}
      <Raw label="Failure" text={failure?.message} />
    </Fold>
  );
}

/** Logged steps, exactly as they were asked and answered. With `names`, each says whose it is. */
export function Steps({ steps, names }: { steps: readonly Step[]; names?: Names }): JSX.Element | null {
  if (steps.length === 0) return null;
  return (
    <section>
      <h3>From the log</h3>
      {steps.map((step, index) => (
        <StepFold key={index} step={step} names={names} />
      ))}
    </section>
  );
}
