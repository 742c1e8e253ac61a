import jQuery from "jquery";
import "fomantic-ui-css/semantic.css";

window.jQuery = jQuery;
require("fomantic-ui-css/semantic.js");

export const $ = jQuery;
