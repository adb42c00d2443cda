import { createInstance, type Instance, type InstanceOptions } from "./instance.ts";
import { listen } from "./transport/http/listener.ts";

/** An instance with a port of its own. */
export interface Server extends Instance {
  url: string;
}

/** The instance is closed if the port cannot be had. */
export async function serveInstance(instance: Instance, host: string, port: number): Promise<Server> {
  const { url, stop, closeConnections } = await listen(instance, host, port).catch(async (error) => {
    await instance.close();
    throw error;
  });
  const close = (): Promise<void> => {
    stop();
    return instance.close().finally(closeConnections);
  };
  await instance.resume().catch((error) => close().finally(() => Promise.reject(error)));
  return { ...instance, url: url + instance.addresses.basePath, close };
}

/** A server on a store that is already open. It reads no settings. */
export const startServer = async (options: InstanceOptions & { host: string; port: number }): Promise<Server> =>
  serveInstance(await createInstance(options), options.host, options.port);
