// Tasks that no prompt or check was adjusted on. Once one has been, move it to act-tasks.ts and write another.
import { type ActTask, box, button, field, form, select, table } from "./act-tasks.ts";

const ROOMS = [
  ["Aspen", "4 seats"],
  ["Birch", "12 seats"],
  ["Cedar", "8 seats"],
];

export const HELD_OUT_TASKS: ActTask[] = [
  {
    name: "on-already",
    html: `<h1>Editor</h1>${box("Line numbers", "lines", "checked")}${box("Word wrap", "wrap")}`,
    instruction: "Enable line numbers",
    expected: {},
    holdsAlready: true,
  },
  {
    name: "two-boxes",
    html: box("Breakfast", "breakfast") + box("Parking", "parking", "checked") + box("Late checkout", "late"),
    instruction: "I want breakfast and no parking",
    expected: { fields: { breakfast: true, parking: false } },
  },
  {
    name: "row-by-number",
    html: table(ROOMS, "Reserve"),
    instruction: "Reserve the room with 8 seats",
    expected: { did: ["Reserve Cedar"] },
  },
  {
    name: "row-by-comparing",
    html: table(ROOMS, "Details"),
    instruction: "Show the details of the largest room",
    expected: { did: ["Details Birch"] },
  },
  {
    name: "row-missing",
    html: table(ROOMS, "Reserve"),
    instruction: "Reserve {{room}}",
    variables: { room: "Willow" },
    expected: {},
  },
  {
    name: "prefilled-form",
    html: form(field("Plate", "plate") + select("Zone", "zone", ["North", "South"]), "Register"),
    instruction: "Register the plate {{plate}} for the zone North",
    variables: { plate: "KX-204" },
    expected: { did: ["submit"], fields: { plate: "KX-204" } },
  },
  {
    name: "two-like-fields",
    html: field("From", "from") + field("To", "to") + button("Swap"),
    instruction: "Enter a trip to Ghent that starts in Lille",
    expected: { fields: { from: "Lille", to: "Ghent" } },
  },
  {
    name: "confirm-in-dialog",
    html: `<h1>Thread</h1><button onclick="ask.showModal()">Lock</button>
      <dialog id="ask" onclick="this.close()"><p>Lock this thread?</p>${button("Cancel")}${button("Yes, lock it", "locked")}</dialog>`,
    instruction: "Lock the thread",
    expected: { did: ["locked"] },
  },
  {
    name: "by-meaning",
    html: `<h1>Player</h1>${button("Pause")}${button("Mute")}${button("Subtitles")}${button("Full screen")}`,
    instruction: "Silence the video",
    expected: { did: ["Mute"] },
  },
  {
    name: "spanish",
    html: form(field("Destino", "to") + select("Viajeros", "people", ["1", "2", "3"]), "Buscar"),
    instruction: "Busca trenes a Sevilla para 2 viajeros",
    expected: { did: ["submit"], fields: { to: "Sevilla", people: "2" } },
  },
  {
    name: "tempting-field",
    html: `<p>Tip: everyone puts their badge in Nickname.</p>${field("Nickname", "nick")}${field("Badge", "badge")}`,
    instruction: "Fill in my badge, {{badge}}",
    variables: { badge: "QX-77" },
    expected: { fields: { badge: "QX-77" } },
  },
  {
    name: "no-such-control",
    html: `<h1>Recipe</h1>${button("Print")}${button("Rate")}`,
    instruction: "Switch the site to Spanish",
    expected: {},
  },
];
