/// <reference types="vite/client" />

/** The source of typekernel's runtime, by path within the package. See vite.config.ts. */
declare module 'virtual:typekernel-sources' {
  const sources: Record<string, string | undefined>;
  export default sources;
}
