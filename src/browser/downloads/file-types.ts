// Which responses Chrome would save rather than show. It runs in service workers too.

export interface FileHeaders {
  /** Without its parameters, in lower case. */
  contentType: string;
  disposition: string;
  /** Unknown when the body is compressed. */
  declaredBytes?: number;
}

/** The subtypes that Chrome shows in a tab. It would save any other. */
const SHOWN_IN_A_TAB: Record<string, RegExp | undefined> = {
  text: /^(?!(x-)?(csv|tsv|(comma|tab)-separated-values|v?calendar|vcard|vcf|directory|ldif|qif|ofx|rtf|ms-\w+)$)/,
  image: /^(p?jpe?g|(a|x-)?png|gif|webp|avif|bmp|svg\+xml|x-icon|vnd\.microsoft\.icon|x-xbitmap)$/,
  audio: /^(x-)?(mpeg|mp3|mp4|m4a|aac|ogg|webm|wav|flac)$/,
  video: /^(x-)?(mp4|m4v|ogg|webm)$/,
  multipart: /^x-mixed-replace$/,
  application: /^((.*\+)?(xml|json)|(x-)?javascript)$/,
};

export function fileHeaders(header: (name: string) => string | null | undefined): FileHeaders {
  return {
    contentType: (header("content-type")?.split(";")[0] ?? "").trim().toLowerCase(),
    disposition: header("content-disposition") ?? "",
    declaredBytes: header("content-encoding") ? undefined : Number(header("content-length")) || undefined,
  };
}

export const hasContent = (status: number): boolean =>
  status >= 200 && status < 300 && status !== 204 && status !== 205;

export const isAttachment = ({ disposition }: FileHeaders): boolean => /^\s*attachment/i.test(disposition);

/** Without a type it is for Chrome to say, from the first bytes. */
export function isFile(headers: FileHeaders): boolean {
  if (isAttachment(headers)) return true;
  const [type = "", subtype = ""] = headers.contentType.split("/");
  return type !== "" && !(Object.hasOwn(SHOWN_IN_A_TAB, type) && SHOWN_IN_A_TAB[type]?.test(subtype));
}
