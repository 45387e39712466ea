declare module "wink-lemmatizer" {
  const lemmatizer: Readonly<Record<"adjective" | "noun" | "verb", (word: string) => string>>;
  export default lemmatizer;
}
