/** The user settings of every test window. */
export const TEST_SETTINGS = {
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.scrollBeyondLastLine": false,
  "security.workspace.trust.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.reduceMotion": "on",
  // An editor in a browser saves by itself, and one on the desktop does not.
  "files.autoSave": "off",
  // Syntax highlighting starts two workers in each window, and only the screenshots need it.
  "files.associations": process.env.HOLDFAST_SCREENSHOTS ? {} : { "*": "plaintext" },
};
