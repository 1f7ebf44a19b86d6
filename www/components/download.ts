/** Downloads `content` as a file called `name`. */
export function downloadFile(name: string, content: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Some browsers read the object URL only after the save dialog closes.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
