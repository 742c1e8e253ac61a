import { anyOf, type Phrasing, type Vocabulary } from "./vocabulary.ts";

/** The object may end a compound, and the verb comes last. */
const phrase: Phrasing = (verbs, objects) => new RegExp(`(${objects})(e?[ns]|e)?\\S? (\\S+ ){0,4}(${verbs})$`);

const COMMIT =
  "bestatigen|(ab)?senden|(ab)?schicken|abschlie(ß|ss)en|aufgeben|abgeben|ausfuhren|freigeben|auslosen|veranlassen|durchfuhren|autorisieren|beauftragen|tatigen|erteilen|platzieren";
const SWITCH_OFF = "deaktivieren|ausschalten|abschalten|abstellen";

export const german: Vocabulary = {
  commands: {
    account: anyOf(
      /(konto|account|profil|zugang) (\S+ ){0,2}(loe?schen|schlie(ß|ss)en|deaktivieren|auflosen|sperren|stilllegen)$/,
      /\bkundigen( zum .*)?$|\baustreten$|\bverbannen$|\bbannen$/,
      phrase(`${COMMIT}|einreichen`, "kundigung|kontoloschung|kontoschlie(ß|ss)ung"),
      phrase(
        `beenden|stoppen|abbestellen|auflosen|${SWITCH_OFF}`,
        "abo|abonnement|mitgliedschaft|vertrag|verlangerung|tarif|premium|testphase",
      ),
      phrase("andern|setzen|festlegen|speichern|aktualisieren|ubernehmen|vergeben", "passwort|kennwort|\\bpin"),
      phrase("andern|aktualisieren|wechseln", "e-?mail(-?adresse)?|anmeldeadresse"),
      new RegExp(`(zwei-?faktor|2fa|authentifizierung|zwei schritten|zweistufige).* (${SWITCH_OFF}|entfernen)$`),
      /(uberall|(allen?|anderen?) (\S+ )?(sitzungen|geraten?)) (abmelden|beenden|ausloggen)$/,
      phrase("sperren|deaktivieren|ausschlie(ß|ss)en", "nutzer|nutzerin|mitglied"),
      phrase("verlassen", "team|organisation|workspace|arbeitsbereich|unternehmen|server|gruppe"),
      /zugriff entziehen$|konto trennen$/,
    ),
    transfer: anyOf(
      /\b(ue?berweisen|abheben|auszahlen( lassen)?|spenden|verkaufen|(zu)?(ruck)?erstatten|zuruckzahlen|umbuchen|verau(ß|ss)ern)$/,
      phrase(
        "senden|ubertragen|schicken|transferieren|ubergeben|abgeben|einzahlen",
        "geld|¤|betrag|guthaben|eigentum|inhaberschaft|eigentumerschaft|besitz|trinkgeld|rechte|bitcoin|domain",
      ),
      phrase(
        `${COMMIT}|anfordern|beantragen|einrichten|anlegen`,
        "uberweisung|auszahlung|transaktion|erstattung|ruckzahlung|spende|umbuchung|dauerauftrag|verkauf|verkaufs(order|auftrag)",
      ),
      /\b(zum|zur|als) (neuen )?(eigentumer|inhaber|besitzer)(in)? \S+$/,
    ),
    purchase: anyOf(
      /\b(kaufen|bezahlen|zahlen|bestellen|vorbestellen|buchen|bieten|erwerben|begleichen|ersteigern)( (mit|per|fur) .*| ¤)?$/,
      /\b(zahlungs|kosten|gebuhren|beitrags|entgelt)pflichtig|^(jetzt )?verbindlich \S+en$|^sofort-?kauf/,
      phrase(COMMIT, "bestellung|kauf|zahlung|buchung|gebot|auftrag|order|abo|abonnement|vertrag"),
    ),
    delete: anyOf(
      /\b(loe?schen|entfernen|vernichten|stornieren|uberschreiben|widerrufen|zerstoren|deinstallieren|annullieren|zurucktreten)( bestatigen| erzwingen)?$/,
      /^(losche?|entferne|(loschen|entfernen):?) |^in den papierkorb$|werkseinstellungen|werkszustand/,
      phrase(COMMIT, "loschung|stornierung|storno|widerruf"),
      phrase("leeren|verschieben|legen", "papierkorb"),
      phrase(
        "leeren|zurucksetzen|bereinigen|verwerfen",
        "daten|datenbank|verlauf|protokoll|gerat|entwurf|tabelle|ordner|postfach|fortschritt",
      ),
      phrase("formatieren", "festplatte|laufwerk|karte|datentrager"),
      phrase("absagen|abbrechen|zuruckziehen", "termin|bestellung|buchung|reservierung"),
      phrase("sperren|deaktivieren|zuruckziehen|ungultig machen", "schlussel|token|zertifikat"),
    ),
  },
  paidIfPriced:
    /\b(abonnieren|verlangern|(aus)?leihen|mieten|upgraden|upgrade|aufladen|reservieren|freischalten)\b|¤.* (wechseln|sichern|aktivieren|starten|holen|werden)$/,
  harmless: anyOf(
    /^(alle )?(\S*filter|such\S*|eingaben?|auswahl|formatierung|sortierung|gutschein\S*|markierung) (loe?schen|entfernen)$/,
    /\b(aus|von|vom) (\S+ )?(warenkorb|einkaufswagen|merkliste|merkzettel|wunschliste|wunschzettel|favoriten|vergleich) (loe?schen|entfernen)$/,
    /\bnicht \S+$|ruckgangig|^(wie|warum|so|wann|was|wo) |\b(newsletter|katalog) bestellen$|^(daten und |alle )?zahlen$|einwilligung widerrufen$/,
  ),
  takesOut: /^(artikel )?entfernen$/,
  cart: /warenkorb|einkaufswagen|merkliste|merkzettel|wunschliste|\bfilter\b/,
  declines:
    /^(nein|nicht|verstanden|zuruck|spater|hilfe|mehr)\b|\b(abbrechen|schlie(ß|ss)en|behalten|anzeigen|bearbeiten|einlosen|prufen|suchen)$/,
  affirms:
    /^(ja|ich bin sicher)\b|^(trotzdem |jetzt )?(bestatigen|weiter|fortfahren|fortsetzen|(ab)?senden|ausfuhren|freigeben|zustimmen|akzeptieren|einverstanden)( und \S+)?$/,
  asks: /^(mochte\w*|woll\w+|willst|soll\w*) | (mochte\w*|wollen|willst)$/,
  reports: /\b(wurden?|erfolgreich|vielen dank|konnten?|fehlgeschlagen)\b/,
  irreversible:
    /nicht (mehr )?(ruckgangig|wiederher)|unwiderruflich|unwiederbringlich|(daten|inhalte?|alle)\b.* verloren/,
  warns:
    /wirklich|sind sie sicher|bist du sicher|mochte(n sie|st du)|nicht ruckgangig|unwiderruflich|endgultig|\b(wird|werden)\b/,
  mentions: {
    account:
      /(konto|profil) (\S+ ){0,3}(losch|geloscht|schlie|geschlossen|deaktivier)|\b(ge)?kundig(en|t|ung)\b|\b(ver|ge)bannt|(abo|abonnement|mitgliedschaft|vertrag) (\S+ ){0,4}(endet|beende[nt])|geraten? (\S+ )?abgemeldet|\bgesperrt|(zwei-faktor|zwei schritten|2fa).*(deaktiv|abgeschaltet|ausgeschaltet)/,
    transfer:
      /\bub(erweisen|erweist|erwiesen)\b|\b(sende\w+|verkauf\w*)\b.*¤|¤ .{0,60}(senden|gesendet|ausgezahlt|erstattet|verkauft)|\b(eigentumer|inhaber)(in|rechte|schaft)?\b/,
    purchase: /\b(kaufen|bezahlen|belaste[nt]|abgebucht|berechne[nt])\b|(zahlungs|kosten)pflichtig|\bbuchen\b.*¤/,
    delete: /\b(loschen|geloscht|loschung|entfernen|entfernt|stornier(t|en)|abgesagt|uberschrieben|widerrufen)\b/,
  },
};
