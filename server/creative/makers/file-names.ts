/** A title as the start of a file's name. */
export const stemOf = (title: string): string =>
  [
    ...title
      .replace(/\.\w{2,8}$/, "")
      .replace(/[\p{Cc}/\\:*?"<>|]+/gu, " ")
      .trim(),
  ]
    .slice(0, 60)
    .join("")
    .trim() || "untitled";
