import { unescape as percentDecode } from "node:querystring";
import { digest, isRecord } from "../../core/json.js";
import { baseUrlOf, keyVariableOf } from "./address.js";
import { RecentMap } from "./recent.js";
import type { ServiceSettings } from "./settings.js";

export const MASK = "[redacted]";

/** Scrubbing anything shorter would damage ordinary text. */
const SHORTEST_SECRET = 6;

/** What people give to local servers that want a key but don't check it. */
const PLACEHOLDER = /^(ollama|lm-?studio|placeholder|unused|not[-_]?needed|no[-_]?key)$/i;

const CREDENTIAL_NAME = /(key|token|secret|password|passwd|credentials?|auth|authorization|signature|cookie|^sig)$/i;
const TOKENIZER_NAME = /^(bos|eos|pad|unk|stop)_token$/;

export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name) && !TOKENIZER_NAME.test(name);
}

/** A known prefix, a UUID, or a long unbroken run of letters and digits: names of models have none of these. */
function looksLikeKey(text: string): boolean {
  return (
    /^(sk|pk|key|token|secret|hf|gsk|jina)[-_].{8}|^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text) ||
    (text.match(/[A-Za-z\d]{16,}/g) ?? []).some((run) => /\d/.test(run) && /\D/.test(run))
  );
}

/**
 * An address that is safe to show and store: no user info, no query values, and no path segment that looks like a
 * key. Such a segment may as well name a deployment, so it leaves a short digest that keeps two addresses apart.
 */
export function redactUrl(url: string | URL): string {
  const parsed = URL.canParse(String(url)) ? new URL(url) : undefined;
  if (!parsed?.host) return MASK;
  const path = parsed.pathname
    .split("/")
    .map((part) =>
      looksLikeKey(part) && !part.startsWith("redacted-") ? `redacted-${digest(part).slice(0, 8)}` : part,
    )
    .join("/");
  const query = parsed.search
    .slice(1)
    .split("&")
    .filter(Boolean)
    .map((pair) => pair.slice(0, pair.indexOf("=") + 1) + MASK)
    .join("&");
  return `${parsed.protocol}//${parsed.host}${path === "/" ? "" : path}${query && `?${query}`}`;
}

/** An address's user info, encoded for a Basic authorization header. */
export function basicCredentials({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString("base64");
}

function secretsInUrl(url: URL): string[] {
  const queried = url.search
    .slice(1)
    .split("&")
    .map((pair) => ({ name: pair.split("=", 1)[0] ?? "", value: pair.slice(pair.indexOf("=") + 1) }))
    .filter(({ name, value }) => isCredentialName(name) || looksLikeKey(value))
    .map(({ value }) => value);
  const user = !url.password || looksLikeKey(url.username) ? url.username : "";
  const written = [user, url.password, ...queried, ...url.pathname.split("/").filter(looksLikeKey)];
  return [...written, ...written.map((text) => percentDecode(text)), basicCredentials(url) ?? ""];
}

function secretsInBody(value: unknown, underCredential = false): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsInBody(item, underCredential));
  if (isRecord(value)) {
    return Object.entries(value).flatMap(([name, item]) =>
      secretsInBody(item, underCredential || isCredentialName(name)),
    );
  }
  if (typeof value !== "string") return [];
  if (/^https?:\/\//.test(value) && URL.canParse(value)) return secretsInUrl(new URL(value));
  return underCredential || /^(Bearer |sk-)/.test(value) ? [value.replace(/^(Bearer|Basic) /, "")] : [];
}

function worthScrubbing(secrets: readonly string[]): string[] {
  return [...new Set(secrets)].filter((secret) => secret.length >= SHORTEST_SECRET && !PLACEHOLDER.test(secret));
}

/** A value that only repeats the provider or the model's name, as gateways ask for, is no secret. */
function secretsInHeaders({ headers = {}, provider, name }: ServiceSettings): string[] {
  const values = Object.values(headers).map((value) => value.trim().replace(/^(Bearer|Basic) /, ""));
  return values.filter((value) => !`${provider} ${name}`.includes(value));
}

/** The credentials that are written in the settings: in the address, `headers` and `extraBody`. Reads no key. */
export function writtenSecretsOf(settings: ServiceSettings): string[] {
  return worthScrubbing([
    ...(settings.baseUrl === undefined ? [] : secretsInUrl(baseUrlOf(settings))),
    ...secretsInHeaders(settings),
    ...("extraBody" in settings ? secretsInBody(settings.extraBody) : []),
  ]);
}

/** Every credential that these settings use: the key in the environment, and those written in the settings. */
export function secretsOf(settings: ServiceSettings): string[] {
  const variable = keyVariableOf(settings);
  return worthScrubbing([(variable && process.env[variable]?.trim()) ?? "", ...writtenSecretsOf(settings)]);
}

/** Every credential in JSON that isn't ours, such as a LangChain model's fields. */
export function secretsIn(fields: unknown): string[] {
  return worthScrubbing(secretsInBody(fields));
}

/** A pattern for a character: as it is, or escaped for JSON (several times over), an address or HTML. */
function spellingsOf(character: string): string {
  const anyCase = (hex: string): string => hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const code = character.charCodeAt(0);
  const unit = code.toString(16).padStart(4, "0");
  const percent = Buffer.from(character).toString("hex").replace(/../g, "%$&");
  const short = /^\\([bfnrt])$/.exec(JSON.stringify(character).slice(1, -1))?.[1];
  const escapes = [`u${anyCase(unit)}`, ...(short ? [short] : []), ...(/["/\\]/.test(character) ? [`\\u${unit}`] : [])];
  return `(?:\\\\{1,7}(?:${escapes.join("|")})|${anyCase(percent)}|&#(?:${code}|x${anyCase(code.toString(16))});|\\u${unit})`;
}

const patterns = new RecentMap<RegExp>();

/** Masks each secret, as it is written and as it appears inside an address, a JSON string or a web page. */
export function scrub(text: string, secrets: readonly string[]): string {
  return secrets
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => {
      const pattern = patterns.get(secret) ?? new RegExp(secret.split("").map(spellingsOf).join(""), "g");
      patterns.set(secret, pattern);
      return rest.replace(pattern, MASK);
    }, text);
}

/** A copy of parsed JSON with every string scrubbed. */
export function scrubJson(value: unknown, secrets: readonly string[]): unknown {
  if (secrets.length === 0) return value;
  if (typeof value === "string") return scrub(value, secrets);
  if (Array.isArray(value)) return value.map((item) => scrubJson(item, secrets));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [scrub(name, secrets), scrubJson(item, secrets)]),
  );
}
