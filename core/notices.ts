/** Something to tell the person who is waiting. */
export type Notice =
  | { readonly kind: "info" | "warning"; readonly message: string }
  | { readonly kind: "progress"; readonly message: string; readonly done: number; readonly total: number };

export type Notify = (notice: Notice) => void;
