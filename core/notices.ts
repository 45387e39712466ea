/** Something to tell the person who is waiting. */
export type Notice =
  | { readonly kind: "info" | "warning"; readonly message: string }
  | {
      readonly kind: "progress";
      readonly message: string;
      readonly done: number;
      readonly total: number;
      /** One step of a run, such as a model's call. Its message holds its own count, and it may end before `total`. */
      readonly step?: boolean;
    };

export type Notify = (notice: Notice) => void;
