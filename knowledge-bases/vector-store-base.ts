import type { KnowledgeBase } from "./knowledge-base.js";

/** The one method of a LangChain vector store that a knowledge base needs. */
export interface SimilarityStore<Document> {
  similaritySearch(query: string, k: number): Promise<readonly Document[]>;
}

/**
 * A knowledge base that searches any LangChain vector store. `toEntry` turns a document into its rule or pair; several
 * documents, such as the chunks of one function, may give the same entry.
 *
 * A store's content can't be digested, so runs know it by `name` alone: use a new name when the content changes.
 */
export function fromVectorStore<Document, Entry extends { readonly id: string }>(
  name: string,
  store: SimilarityStore<Document>,
  toEntry: (document: Document) => Entry,
): KnowledgeBase<Entry> {
  return {
    name,
    identity: async () => ({ vectorStore: name }),
    async search(query, { top, exclude }): Promise<Entry[]> {
      if (!(top > 0)) return [];
      // Stores share no filter syntax, so ask for more until enough are left or the store has no more.
      for (let count = top; ; count *= 2) {
        const documents = await store.similaritySearch(query, count);
        const entries = new Map<string, Entry>();
        for (const document of documents) {
          const entry = toEntry(document);
          if (!exclude?.has(entry.id) && !entries.has(entry.id)) entries.set(entry.id, entry);
        }
        if (entries.size >= top || documents.length < count) return [...entries.values()].slice(0, top);
      }
    },
  };
}
