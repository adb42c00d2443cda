/** The blob that `model.called` names. Each field holds hashes of other blobs, so a long run stores each message once. */
export interface StoredPrompt {
  system: string;
  tools: string;
  messages: string[];
}
