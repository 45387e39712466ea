/** Prism without the web's languages, whose patterns hold text that can't stand in an inline script. */
declare module "prismjs/components/prism-core.js" {
  export * from "prismjs";
}
declare module "prismjs/components/*";
