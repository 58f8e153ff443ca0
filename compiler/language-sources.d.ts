/** The text of runtime/lang/ and what it imports, by path within the package. scripts/language-sources.ts writes it. */
declare const sources: Readonly<Record<string, string>>;
export default sources;
