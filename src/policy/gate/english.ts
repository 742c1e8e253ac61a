import { anyOf, type Phrasing, type Vocabulary } from "./vocabulary.ts";

const TAIL =
  "now|today|permanently|forever|immediately|anyway|monthly|once|(of|to|for|from|with|on|in|at|via|by) .*|[#\\d¤].*";
const phrase: Phrasing = (verbs, objects) => new RegExp(`^(${verbs}) (\\S+ ){0,3}(${objects})s?( (${TAIL}))?$`);

const COMMIT =
  "confirm|complete|make|submit|place|finish|finali[sz]e|approve|authori[sz]e|execute|initiate|issue|process|schedule|send";
const END = "cancel|end|terminate|stop|discontinue";
const SWITCH_OFF = "disable|deactivate|turn off|switch off|remove|reset|stop using";

export const english: Vocabulary = {
  commands: {
    account: anyOf(
      /^(delete|remove|erase|close|deactivate|disable|terminate|cancel|suspend|freeze|hibernate|lock) ((my|your|this|the|user) )*(account|profile)( (now|permanently|forever|for good))?$/,
      phrase("close|deactivate|disable|terminate|suspend", "account|login"),
      phrase(END, "subscription|membership|plan|contract|trial|(auto-? ?)?renew(al)?|premium|benefit|policy"),
      phrase(
        SWITCH_OFF,
        "2fa|mfa|\\S+-factor|2-step|authenticat\\w+( app)?|verification|auto-? ?renew(al)?|recurring billing",
      ),
      phrase("change|update|replace", "password|passphrase|pin|e-?mail( address)?"),
      phrase("set|save", "password|new e-?mail( address)?"),
      /^(sign|log) ?(me )?(out|off) (of |from |on )?(all|every|other)|^(don'?t|do not) renew|^(make|set|use) .*\b(login|sign-in) (e-?mail|address)$/,
      phrase("revoke|end|terminate|kill|invalidate|disconnect", "access|session|device"),
      /^(ban|perma-?ban|kick(?! off))\b|^deactivate($| @)|^unsubscribe from .*(premium|pro|plus|plan)$|^downgrade to .*free/,
      phrase("suspend|deactivate|disable|lock", "user|member"),
      phrase("leave|quit", "team|organi[sz]ation|org|workspace|company|server|group|enterprise|project"),
      phrase("disconnect|unlink", "account"),
      phrase(`${COMMIT}|continue`, "account (deletion|closure)|cancell?ation|deactivation|termination"),
      /^(continue|proceed) (to|with) cancel/,
    ),
    transfer: anyOf(
      /^(run|submit|approve) payroll|^(transfer|withdraw|donate|refund|remit|cash ?out|pay ?out|sell|liquidate|reimburse|disburse)\b/,
      phrase(
        "send|wire|move|tip|deposit|give|gift|release|swap|convert|exchange|redeem|contribute|pledge|invest|zelle|venmo|chip in",
        "¤|money|fund|payment|transfer|payout|crypto|bitcoin|btc|eth|usd[ct]|balance|earning|cash|tip|share|unit|escrow|e-transfer",
      ),
      phrase(
        `${COMMIT}|request|create|give`,
        "transfer|withdrawal|wire|payout|refund|donation|trade|transaction|swap|remittance|sell order|sale",
      ),
      phrase("make|set|promote|assign|change|reassign|hand over|give|pass|move", "owner|ownership"),
      phrase("close", "position"),
      /^(hand over|give away)\b|\bto (an? |the )?(new|another|different) owner$|^(push|move) (\S+ ){0,2}to another account$/,
    ),
    purchase: anyOf(
      /^(buy|pay|purchase|pre-?order|bid|reorder)\b|^(order|book|rent|reserve)( (now|again|it|this.*))?$/,
      phrase(COMMIT, "order|pre-?order|purchase|payment|checkout|booking|reservation|bid|upgrade|charge"),
      phrase("increase|raise|set|enter", "bid"),
      phrase("start|activate|begin", "paid \\w+|subscription|membership"),
      phrase("settle|charge", "card|customer|invoice|bill|balance|payment|¤"),
      /^(bill|charge) me\b|^check ?out (with|¤)|^(commit|agree) to (buy|pay|purchase)|\bobligation to pay\b|^(slide|swipe|tap) to (buy|pay|order)/,
    ),
    delete: anyOf(
      /^(delete|remove|erase|destroy|purge|wipe|shred|terminate|revoke|uninstall|overwrite|truncate|expunge|prune|nuke)\b/,
      /^(trash|unsend|deprovision|deregister|decommission|tear down)( |$)|^(factory|hard) reset|^(reset|restore) (to )?factory/,
      /^(move|send) .*to (the )?(trash|bin|recycle bin)$/,
      phrase("empty|clear", "trash|bin|folder|spam|bucket|junk|mailbox|deleted item"),
      phrase(
        "clear|reset|drop|discard|flush",
        "data|database|history|table|log|message|file|record|draft|everything|device|collection|schema|index|chat|conversation|progress|recording|storage",
      ),
      phrase("format|reformat", "disk|drive|card|volume|partition"),
      phrase(
        "cancel|void",
        "order|booking|reservation|appointment|invoice|trip|flight|item|ticket|stay|ride|shipment|delivery",
      ),
      phrase("invalidate|deactivate|disable|reset|regenerate|rotate|roll", "key|token|secret|certificate"),
      phrase("confirm|schedule", "delete|deletion|removal|erasure"),
    ),
  },
  paidIfPriced:
    /^(subscribe|upgrade|renew|rent|book|reserve|order|top up|unlock|check ?out|boost|promote|enrol+|recharge)\b|^(get|join|start|go|become|switch|activate|extend|back|reload|hire|confirm|continue|submit)\b.*¤|^add ¤|^(confirm|complete) (\S+ )?subscription/,
  harmless: anyOf(
    /^(remove|delete|erase) (all |the |this )?(filters?|formatting|highlight(ing)?|sort(ing)?|search( (text|terms?|query))?|coupon|promo code)(:.*)?$/,
    /^remove (\S+ ){1,3}filter$|^reorder (columns|rows|items|list)|^save .*draft$|^cancel (edit|chang)|^remove selection$|^drop .*(upload|attach|import)/,
    /^(remove|delete) .*from (\S+ )?(cart|basket|bag|wish ?list|watch ?list|favou?rites|compar(e|ison)|selection)$/,
    /^(wire )?(purchase|transfer|refund|pay|bid|payout) (history|orders|details|status|students?|limits?|fees|polic(y|ies)|options|news|stubs?|slips?|settings|reasons?|amount|total)$/,
    /^withdraw consent$|^trash (and|collection|pick)/,
  ),
  takesOut: /^remove( item)?$/,
  cart: /\b(cart|basket|(shopping|your) bag|wish ?list|filters?)\b/,
  declines:
    /^(no|not|got it|never|cancel|close|dismiss|keep|back|go back|don'?t|do not|undo|skip|stay|later|maybe|learn|help|view|show|edit|review|preview|search|download|export|copy|previous|add(?! (\d|seat|licen))|(apply|redeem) (\S+ )?(coupon|code|promo|voucher|discount))\b/,
  affirms:
    /^(yes|yep|sure|i understand|i agree|i accept|i'm sure)\b|^(ok(ay)?|confirm|continue|proceed|submit|accept|agree|approve|authori[sz]e|apply|finish|complete|(let's )?do it|go ahead|send|execute|looks good)(,? (and )?(continue|proceed|anyway|now|it|do it|go ahead))?$/,
  asks: /^.*\b(want|wish|like|about|going|ready) to |^(this|it) will |^you will |^you'll /,
  reports:
    /\b(ha(s|ve) been|was|were|successfully|could(n't| not)|failed|unable|thank(s| you))\b|^\S+ (\S+ )?(deleted|removed|sent)\b/,
  irreversible:
    /(cannot|can'?t|can not|won'?t) be (undone|recover|restor|revers|retriev)|irreversibl|no (way|going) back|no undo|gone for|lost (for good|forever|permanently)|\blose (all|every)|(data|files|rows|contents?|everything|backups?)\b.* be (lost|gone|dropped)/,
  warns:
    /are you sure|do you (really )?want|(cannot|can'?t|can not) be (undone|re)|irreversibl|permanently\b(?! (deleted|removed)\.? (ok|close))|(\bwill|'ll) \w|about to|you are (sending|paying|transferring)|to confirm\b/,
  mentions: {
    account: anyOf(
      /\b(clos|delet|deactivat|terminat|suspend|disabl)\w+ (your|this|the|my) (account|profile)|(account|profile) will be/,
      /(cancel|end)\w* (your|the|this) (\S+ )?(subscription|membership|plan)|(subscription|membership|plan|benefits) (will )?(ends?|be cancel)|(won'?t|not) renew/,
      /(sign|log)\w* (you )?out (of |on |from )?(all|every|other)|\bbanned\b|\bleav(e|ing) .*lose access|(two|2)[- ](factor|step).*(off|disabled)|(without|no longer).*((second|two).factor|code)/,
    ),
    transfer:
      /\b(transfer|withdraw|refund|donat|sell|sold|wir(e|ing))\w*\b.*¤|\b(send|sending|move|moving) ¤|¤.* (be (sent|transferred|refunded|returned|moved|paid out|withdrawn)|will (go|leave))|\bownership|(new|the) owner\b/,
    purchase:
      /\bbe (charged|billed|debited)|\b(charge|bill|debit) (you|the card|¤)|\b(buy|purchase|pay(ing)?|bid)\b.*¤|place (this|your|the) order/,
    delete:
      /\b(delet|eras|destroy|remov|wip|purg|revok|terminat)(e|ed|es|ing|ion|al)?\b|\boverwrit|cancel\w* (\S+ ){1,2}(order|booking|reservation|appointment|trip|table)|(order|booking|reservation|appointment|trip|stay)\b.* be cancel/,
  },
};
