import type { PublicationChange, PublicationListing, PublicationRequest } from "../../schema/publication-api.ts";
import type { Api } from "./api.ts";

/** Links to one version of a deck, a site, a film or a picture, for people without an account. */
export class PublicationsApi {
  readonly #api: Api;

  constructor(api: Api) {
    this.#api = api;
  }

  #request(method: string, project: string, path: string[], json?: unknown): Promise<Response> {
    return this.#api.request(method, ["projects", project, "publications", ...path], { json });
  }

  /** Newest first. */
  async list(project: string): Promise<PublicationListing[]> {
    return (await (await this.#request("GET", project, [])).json()).publications;
  }

  async create(project: string, request: PublicationRequest): Promise<PublicationListing> {
    return (await this.#request("POST", project, [], request)).json();
  }

  /** The link stays the same. `{version: "latest"}` shows the work as it is now. */
  async update(project: string, id: string, change: PublicationChange): Promise<PublicationListing> {
    return (await this.#request("PUT", project, [id], change)).json();
  }

  async revoke(project: string, id: string): Promise<void> {
    await this.#request("DELETE", project, [id]);
  }
}
