/** The other names and file extensions of common languages. The first of each is how a prompt or a page writes it. */
const NAMES: Readonly<Record<string, string>> = {
  c: "C h inc inl c-c++ c-cpp",
  cpp: "C++ cc cxx hh hpp hxx h++ ipp tcc tpp cppm ixx",
  csharp: "C# cs",
  go: "Go golang",
  java: "Java",
  javascript: "JavaScript js jsx mjs cjs",
  kotlin: "Kotlin kt",
  perl: "Perl pl pm",
  php: "PHP",
  python: "Python py pyi pyw python3",
  ruby: "Ruby rb",
  rust: "Rust rs",
  shell: "shell sh bash",
  solidity: "Solidity sol",
  swift: "Swift",
  typescript: "TypeScript ts tsx",
};

const byName = new Map(
  Object.entries(NAMES).flatMap(([language, names]) =>
    [language, ...names.toLowerCase().split(" ")].map((name) => [name, language]),
  ),
);

/** A label as one short word, which can neither end a fence's first line nor hold markup. */
export function languageTag(label: string): string {
  const words = label
    .slice(0, 200)
    .normalize("NFKC")
    .match(/(?:[\p{L}\p{N}+#]|\.(?=\w))+/gu);
  return words?.join("-").toLowerCase().slice(0, 40) ?? "text";
}

/** The one label for all spellings of a language: `C++` gives `cpp`, and `py` gives `python`. Any other is kept. */
export function languageNamed(label: string): string {
  const tag = languageTag(label);
  return byName.get(tag) ?? (/^c\+\+-?\d\d$/.test(tag) ? "cpp" : /^c\d\d$/.test(tag) ? "c" : tag);
}

export function isCFamily(label: string): boolean {
  return ["c", "cpp"].includes(languageNamed(label));
}

/** A language as people write it. */
export function languageTitle(label: string): string {
  const language = languageNamed(label);
  return (Object.hasOwn(NAMES, language) && NAMES[language]?.split(" ")[0]) || language;
}
