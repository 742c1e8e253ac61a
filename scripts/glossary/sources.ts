// The applications whose translations the glossary is learned from. Each has a permissive licence.

export interface Source {
  registry: "pypi" | "npm" | "debian";
  name: string;
  version: string;
  /** An archive inside the package that holds the catalogues. */
  inner?: string;
  /** Matches a catalogue's path, and captures its locale. */
  files: RegExp;
  /** Where a message's English is: in its key, or under the same key in the English catalogue. */
  english: "key" | "catalogue";
}

const gettext = (name: string, version: string): Source => ({
  registry: "pypi",
  name,
  version,
  files: /\/([^/]+)\/LC_MESSAGES\/[^/]+\.po$/,
  english: "key",
});

const keyed = (name: string, version: string, files: RegExp): Source => ({
  registry: "npm",
  name,
  version,
  files,
  english: "catalogue",
});

export const SOURCES: Source[] = [
  gettext("django", "6.1.4"),
  gettext("django-allauth", "65.23.4"),
  gettext("django-oscar", "4.2.1"),
  gettext("wagtail", "8.1.1"),
  gettext("indico", "3.3.14"),
  {
    ...keyed("home-assistant-frontend", "20261125.5", /static\/translations\/(?:\w+\/)?([\w-]+)-[0-9a-f]{32}\.json$/),
    registry: "pypi",
  },
  keyed("@clerk/localizations", "4.24.0", /dist\/([a-z]{2}-[A-Z]{2})\.mjs$/),
  keyed("@medusajs/dashboard", "2.23.1", /src\/i18n\/translations\/([a-z]{2}(?:[A-Z]{2})?)\.json$/),
  keyed("@payloadcms/translations", "3.94.0", /dist\/languages\/(\w+)\.js$/),
  keyed("@lifi/widget", "4.5.0", /dist\/esm\/i18n\/([a-z]{2})\.json$/),
  { ...keyed("@adyen/adyen-web", "5.72.0", /dist\/es\/([a-z]{2}(?:-[A-Z]{2})?)\.js$/), english: "key" },
  {
    ...keyed("ghost", "6.65.0", /locales\/([\w-]+)\/\w+\.json$/),
    inner: "package/components/tryghost-i18n-0.0.0.tgz",
    english: "key",
  },
  {
    registry: "debian",
    name: "python3-electrum",
    version: "4.3.4*",
    files: /locale\/([^/]+)\/electrum\.po$/,
    english: "key",
  },
];

export const LANGUAGES =
  "ar bg ca cs da de el es fa fi fr he hi hr hu id it ja ko lt nb nl pl pt ro ru sk sv th tr uk vi zh".split(" ");
