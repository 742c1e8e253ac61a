// What the doctor's pages hold, and the doctor looks for. The command line bundles this, so it imports nothing.
export const DOCTOR_ANSWER = "mizzen";
export const DOWNLOAD_TEXT = "Tiller's doctor downloaded this.\n";
