import { anyOf, type Phrasing, type Vocabulary } from "./vocabulary.ts";

/** A verb is given by its stem, so that "valider", "validez" and "je valide" are one. */
const phrase: Phrasing = (stems, objects) =>
  new RegExp(`^(je |j')?(${stems})(er|ez|e)? (\\S+ ){0,3}(l'|d')?(${objects})s?(?![\\w'])`);

const COMMIT = "valid|confirm|finalis|effectu|envoy|envoi|execut|autoris|pass|faire|lanc|sign|emettre|plac|proced";

export const french: Vocabulary = {
  commands: {
    account: anyOf(
      /^(je )?(supprim|ferm|desactiv|clotur|suspendr)(er|ez|e) (\S+ ){0,2}(compte|profil)( definitivement)?$/,
      /^(je )?resili(er|ez|e)\b|^(se|me) desabonner de .*(premium|offre|forfait)|^bannir\b|^ne (pas|plus) renouveler/,
      phrase(
        "annul|arret|stopp|mettre fin|desactiv|interrompre",
        "abonnement|adhesion|souscription|contrat|forfait|renouvellement|reconduction|essai",
      ),
      phrase(`${COMMIT}|notifi`, "resiliation|cloture|fermeture"),
      phrase("modifi|chang|definir|mettre a jour|enregistr|remplac", "mot de passe|code (secret|pin|confidentiel)"),
      phrase("modifi|chang|mettre a jour|remplac", "e-?mail|courriel|adresse de connexion"),
      /^desactiver .*(deux (facteurs|etapes)|authentification|2fa)/,
      /(deconnecter|fermer|revoquer) .{0,12}(partout|(tous|toutes|autres) .*(sessions|appareils))/,
      phrase("suspendre|desactiv|exclure|expuls", "utilisateur|membre"),
      phrase("quitt", "equipe|organisation|espace|entreprise|serveur|groupe"),
      phrase("dissoci", "compte"),
    ),
    transfer: anyOf(
      /^(virer|vendre|je vends|rembourser)\b/,
      phrase(
        "envoy|envoi|transfer|retir|vers|donn|ced|transmettre|encaiss|debloqu",
        "argent|fonds|¤|solde|propriete|gain|cagnotte|pourboire|montant|somme|domaine",
      ),
      phrase(`${COMMIT}|demand|programm`, "virement|transfert|retrait|don|remboursement|versement|vente|rachat"),
      phrase("nomm|design|rendre|definir|chang", "proprietaire"),
    ),
    purchase: anyOf(
      /^(acheter|achetez|payer|payez|commander|commandez|precommander|encherir|j'achete|je (paie|paye|commande|regle))\b|^reserver( maintenant)?$/,
      phrase(COMMIT, "commande|paiement|achat|reservation|enchere|abonnement|souscription|reglement"),
      phrase("regl", "¤|facture|commande|achat|solde|amende|acompte|carte"),
      /obligation de paiement/,
    ),
    delete: anyOf(
      /^(tout |les? |la |l'|je |j')?(supprim|effac|retir|enlev|purg|revoqu|ecras|desinstall)(er|ez|e)\b|^detrui(re|sez)\b/,
      phrase("vid|mettre|deplac|plac|envoy|jet", "corbeille"),
      phrase("confirm|forc|valid", "suppression|annulation"),
      phrase("annul", "commande|reservation|rendez-vous|billet|voyage|sejour|vol|trajet|article"),
      phrase("reinitialis|retablir|restaur", "usine"),
      phrase("vid|reinitialis", "historique|base|journal|journaux|dossier|table|donnee|appareil|boite"),
      phrase("format", "disque|carte|volume"),
      phrase("abandonn|jet", "brouillon"),
      phrase("invalid|desactiv", "cle|jeton|certificat"),
    ),
  },
  paidIfPriced:
    /^(s'abonner|m'abonner|je m'abonne|abonnez-vous|souscrire|je souscris|renouveler|louer|reserver|je reserve|recharger|debloquer)\b|^(passer|activer|obtenir|prolonger|devenir|confirmer|valider)\b.*¤/,
  harmless: anyOf(
    /^\S+ (tous )?(les? |la |ce )?(filtres?|recherche|saisie|mise en forme|tri|code promo)( ?:.*)?$/,
    /^(effacer|retirer) la selection$/,
    /^\S+ .*(du|des|de la|de ma|de mon|de mes) (panier|favoris|liste d'envies|liste de souhaits|comparateur)$/,
  ),
  takesOut: /^(retirer|enlever)$/,
  cart: /\b(panier|filtres|favoris)\b/,
  declines:
    /^(non|ne|j'ai compris|annuler|fermer|retour|conserver|garder|plus tard|voir|afficher|modifier|en savoir|rechercher)\b/,
  affirms:
    /^(oui|j'accepte|je confirme|je comprends)\b|^(confirmer|valider|continuer|poursuivre|accepter|d'accord|envoyer|terminer)( (quand meme|et \S+))?$/,
  asks: /^.*\b(voulez-vous|souhaitez-vous|confirmez-vous|veux-tu|vouloir|vous allez|sur le point de) (vraiment |bien )?/,
  reports: /\b(a|ont) (bien )?ete\b|\bmerci\b|avec succes|n'a pas pu|impossible/,
  irreversible:
    /irreversible|irrecuperable|ne (peut|pourra|pourront) (pas|plus) etre|(definitivement|donnees .*|sera|seront) perdu/,
  warns: /voulez-vous|souhaitez-vous|etes-vous sur|irreversible|definiti|\b(sera|seront|serez|allez)\b/,
  mentions: {
    account:
      /(supprim|suppression|ferm|desactiv|clotur)\w* (\S+ ){0,2}compte|(compte|profil) sera|\bresili(er|ation|e)\b|(abonnement|adhesion|forfait|contrat) .*(\bfin\b|arret|annul|pas recondui)|deconnect.*(tous|toutes|autres)|\bbannie?\b|(deux (etapes|facteurs)|double authentification).*(desactiv|plus)/,
    transfer:
      /\bvirement\b|ordre de vente|(envoyer|transferer|virer|rembourser?|vendre)\b.*¤|¤.* (vire|verse|envoye|transfere|rembourse|recredite)|\b(proprietaire|titulaire|cedez)\b/,
    purchase: /\b(acheter|payer|debitee?s?|facturee?s?|prelevee?s?)\b/,
    delete:
      /\b(supprim|effac|revoqu|ecras)(er|era|ee?s?)\b|\b(suppression|detruite?s?)\b|(commande|reservation|sejour|billet|rendez-vous|voyage)\b.* annule/,
  },
};
