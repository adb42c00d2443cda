import scriptAddress from "./inside/main.ts?worker&url";

const MAX_CACHED_FILES = 500;
const fetched = new Map<string, Promise<Blob | undefined>>();

/** An address may end in `#` and a media type, for a stylesheet or a script that the server sends as plain text. */
const typed = (file: Blob, address: string): Blob => file.slice(0, file.size, address.split("#")[1] ?? file.type);

/** A file is fetched once for all frames. One that fails is asked for again next time. */
function fileAt(address: string): Promise<Blob | undefined> {
  if (fetched.size > MAX_CACHED_FILES) fetched.clear();
  const file =
    fetched.get(address) ??
    fetch(address)
      .then((response) => (response.ok ? response.blob() : Promise.reject()))
      .catch(() => void fetched.delete(address));
  fetched.set(address, file);
  return file;
}

export async function filesAt(addresses: string[]): Promise<Map<string, Blob>> {
  const files = await Promise.all(addresses.map(async (address) => ({ address, file: await fileAt(address) })));
  return new Map(files.flatMap(({ address, file }) => (file ? [[address, typed(file, address)]] : [])));
}

/** The first document of a frame. Unless `runsScripts`, its policy lets no script run but this one, ever. */
export async function startingDocument(runsScripts: boolean): Promise<string> {
  const script = (await (await fileAt(scriptAddress))?.text()) ?? "";
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("");
  const policy = `<meta http-equiv="Content-Security-Policy" content="script-src 'nonce-${nonce}'">`;
  return `<!doctype html>${runsScripts ? "" : policy}<script nonce="${nonce}">${script}</script>`;
}
