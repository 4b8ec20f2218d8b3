// Each game's command has a button that copies it.

for (const button of document.querySelectorAll(".copy")) {
  button.onclick = async () => {
    const command = button.parentElement.previousElementSibling;
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      button.textContent = "Selected";
    }
  };
  button.onblur = () => (button.textContent = "Copy");
}
