import { z } from "zod";

/** The values of a model's `provider`. */
export const providerNames = [
  "openai",
  "openai-compatible",
  "ollama",
  "openrouter",
  "deepseek",
  "anthropic",
  "gemini",
  "azure",
  "embedded",
] as const;

const embeddingProviderNames = ["embedded", "openai", "openai-compatible", "ollama", "jina"] as const;

/** They carry the request itself, so `extraBody` may not replace them. */
const RESERVED_FIELDS = ["model", "messages", "stream"];

const count = z.number().int().positive();
const dollars = z.number().nonnegative();

const addressKeys = {
  baseUrl: z
    .url({ protocol: /^https?$/, error: "must be an http or https address, such as http://127.0.0.1:8000/v1" })
    .optional()
    .describe("The address that /chat/completions or /embeddings is added to. Needed for openai-compatible and azure."),
  apiKeyEnv: z
    .string()
    .regex(/^[A-Za-z_][A-Za-z0-9_]*$/, "must be the name of an environment variable, not the key itself")
    .optional()
    .describe("The environment variable that holds the key. A provider's usual variable goes only to its own host."),
  headers: z
    .record(
      z
        .string()
        .regex(
          /^(?!(host|content-length|transfer-encoding|connection)$)[\w!#$%&'*+.^`|~-]+$/i,
          "is no header that can be set",
        ),
      z.string().regex(/^[\t -~]*$/, "must be one line of ASCII text"),
    )
    .optional()
    .describe("HTTP headers for every request to this service. Their values are kept out of logs and messages."),
};

const retryKeys = {
  requestsPerMinute: z.number().min(0.01).optional().describe("Most requests a minute, retries included."),
  timeoutSeconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe("How long one request may take. Default: 600, or 3600 for Ollama and loopback addresses."),
  retries: z.number().int().min(0).max(100).optional().describe("Most retries after temporary faults. Default: 10."),
  retryDelayMs: z
    .number()
    .min(0)
    .max(600_000)
    .optional()
    .describe("The first wait before a retry. It doubles, up to 20 times this. Default: 500."),
};

function demand(context: z.RefinementCtx, key: string, provider: string): void {
  context.addIssue({ code: "custom", path: [key], message: `is needed for provider ${provider}` });
}

/** One entry of the config's `models`. */
export const modelSettingsSchema = z
  .strictObject({
    provider: z.enum(providerNames).describe("Who serves the model. embedded runs it in process, with no key."),
    name: z.string().min(1).optional().describe("The model's name at the provider. Optional only for embedded."),
    ...addressKeys,
    temperature: z.number().min(0).max(2).optional().describe("Sampling temperature. Default: 0."),
    maxTokens: count.optional().describe("Most tokens in one reply, reasoning included."),
    seed: z.number().int().optional().describe("Sampling seed, for services that take one."),
    extraBody: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("Fields added to every request. They replace those of the same name; null removes one."),
    price: z
      .strictObject({
        input: dollars.describe("For prompt tokens."),
        output: dollars.describe("For reply tokens."),
        cachedInput: dollars.optional().describe("For prompt tokens that the service had cached. Default: input."),
      })
      .optional()
      .describe("US dollars for a million tokens."),
    contextTokens: count.optional().describe("The window that prompt and reply share."),
    concurrency: count.optional().describe("Most calls in flight to this model."),
    ...retryKeys,
    structuredOutput: z
      .enum(["schema", "json", "text"])
      .optional()
      .describe("How the answer's form is enforced: by JSON Schema, as any JSON, or not. Default: by provider."),
    tools: z
      .enum(["native", "text"])
      .optional()
      .describe(
        "How tools are offered: by the service's tool calls, or in the prompt. Default: native, until rejected.",
      ),
  })
  .superRefine(({ provider, name, baseUrl, extraBody = {} }, context) => {
    if (name === undefined && provider !== "embedded") demand(context, "name", provider);
    if (baseUrl === undefined && (provider === "openai-compatible" || provider === "azure")) {
      demand(context, "baseUrl", provider);
    }
    for (const field of RESERVED_FIELDS.filter((reserved) => reserved in extraBody)) {
      context.addIssue({ code: "custom", path: ["extraBody", field], message: "can't be replaced" });
    }
  });

/** One entry of the config's `models`. */
export type ModelSettings = z.infer<typeof modelSettingsSchema>;

/** The config's `embeddings`. */
export const embeddingSettingsSchema = z
  .strictObject({
    provider: z.enum(embeddingProviderNames).describe("Who embeds. embedded runs a model in process, with no key."),
    name: z.string().min(1).optional().describe("The model's name. Needed for openai-compatible and ollama."),
    ...addressKeys,
    dimensions: count.optional().describe("The vectors' length, for models that can shorten them."),
    price: z
      .strictObject({ input: dollars.describe("For the tokens of the texts.") })
      .optional()
      .describe("US dollars for a million tokens."),
    contextTokens: count.optional().describe("Most tokens that the model takes in. Longer text is embedded in pieces."),
    ...retryKeys,
  })
  .superRefine(({ provider, name, baseUrl }, context) => {
    if (name === undefined && (provider === "openai-compatible" || provider === "ollama")) {
      demand(context, "name", provider);
    }
    if (baseUrl === undefined && provider === "openai-compatible") demand(context, "baseUrl", provider);
  });

/** The config's `embeddings`. */
export type EmbeddingSettings = z.infer<typeof embeddingSettingsSchema>;

/** What chat and embedding settings share: where to send, with which key, and how patiently. */
export type ServiceSettings = ModelSettings | EmbeddingSettings;
