// The last resort for a message whose markup and colour say nothing. It never outweighs a state or a status.
import { fold } from "../text/words.ts";

const starts = (stems: string): string => `(?<!\\p{L})(?:${stems.trim().split(/\s+/).join("|").replaceAll("_", " ")})`;

const FAILURE = new RegExp(
  `${starts(`
    error fail(?:ed|ure|s) invalid incorrect wrong denied declined rejected refused unable cannot can['’]t could_?n[o'’]t
    (?:was|were|is|are)n['’]t not_(?:be_|been_)?(?:saved|sent|valid|allowed|accepted|available|permitted|found|match)
    unsuccessful is_required are_required must_ already_(?:exists|taken|in_use|registered) is_taken try_again too_(?:short|long|many|large)
    fehler fehlgeschlagen ungültig falsch konnte_nicht nicht_gespeichert bereits_vergeben erforderlich
    erreur échec échoué invalide impossible obligatoire no_se_(?:pudo|puede|ha) inválid no_(?:es_)?válid obligatori
    erro(?!\\p{L}) falh[ao] não_foi errore non_valid fallit fout mislukt ongeldig błąd nieprawidłow nie_udało
    ошибк не_удалось неверн помилк hata geçersiz başarısız misslyck ogiltig virhe epäonnist chyba neplatn gagal lỗi خطأ فشل`)}|エラー|失敗|できません|無効|错误|錯誤|失败|无效|无法|오류|실패`,
  "u",
);

const SUCCESS = new RegExp(
  `${starts(`
    success saved sent(?!\\p{L}) added created updated deleted removed copied submitted published applied received
    changed uploaded complete(?:d|[.!]|$) confirmed placed booked subscribed signed_(?:in|out) done thank welcome
    erfolgreich gespeichert gesendet hinzugefügt gelöscht danke succès enregistré envoyé ajouté supprimé merci
    éxito guardad enviad añadid eliminad gracias sucesso salv[oa] obrigad salvat inviat grazie opgeslagen verzonden bedankt
    zapisan wysłan dziękuj успешно сохранен спасибо збережен başarıyla kaydedildi sparat sparad tallennettu kiitos uložen berhasil`)}|成功|しました|完了|已保存|已添加|저장되었|완료`,
  "u",
);

/** Bad news only where there is no good news beside it. */
const OBSTACLE = new RegExp(
  starts(
    "sorry already_ expired exceed insufficient sold_out out_of_stock unavailable no_such missing a_valid at_least",
  ),
  "u",
);

const NO_FAILURE =
  /(?<![\p{L}\d])(?:no|0|zero|without|keine|ohne|sans|aucune|sin) (?:error|fail|fehler|erreur)\p{L}*/gu;
const NEGATION = /(?<!\p{L})(?:not|no|nothing|never|nicht|pas|non|não|niet|nie|не|inte|ei)(?!\p{L})/u;

/** A negated success, such as "nicht gesendet", is neither. */
export function toneOfWords(text: string): "error" | "success" | undefined {
  const words = fold(text).replace(NO_FAILURE, "");
  if (FAILURE.test(words)) return "error";
  if (SUCCESS.test(words)) return NEGATION.test(words) ? undefined : "success";
  return OBSTACLE.test(words) ? "error" : undefined;
}

/** "Saved, but the email failed" is no refusal. */
export const isOnlyBadNews = (text: string): boolean =>
  toneOfWords(text) === "error" && !(SUCCESS.test(fold(text)) && !NEGATION.test(fold(text)));
