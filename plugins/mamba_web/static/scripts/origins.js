// Where a mention comes from: its document, with a link if that is an article, and its file.

import { element } from "./dom.js";
import { articleAddress, externalLink } from "./links.js";

const FORMATS_OF_PMIDS = ["medline", "pubmed-xml", "pubtator", "jats"];
// In the server's note on a table.
const ID_COLUMN = /, and the id from (?:'(.*?)'|the row number)/;

export const asArticle = (id) => ({
  heading: id.startsWith("PMC") ? id : `PMID ${id}`,
  address: articleAddress(id),
});

// Gives the `heading` and `address` of a file's documents. A number may as well be a row's or a
// patient's, so it is linked only on some evidence that it is a PMID.
export function originsIn(format, notes) {
  const columns = notes.map((note) => ID_COLUMN.exec(note)).filter(Boolean);
  const hasPmids = columns.length
    ? columns.every(([, name = ""]) => /pmid|pub ?med|^pm$/i.test(name))
    : FORMATS_OF_PMIDS.includes(format);
  const isPmid = ({ id, metadata = {}, sections }) =>
    hasPmids ||
    String(metadata.pmid) === id ||
    (!columns.length && /^\d{7,8}$/.test(id) && sections[0]?.name === "title");
  return (document) => {
    const { id } = document;
    const isArticle = /^PMC\d+$/.test(id) || (/^[1-9]\d{0,8}$/.test(id) && isPmid(document));
    if (isArticle) return asArticle(id);
    const isDoi = /^10\.\d{4,9}\/\S+$/.test(id);
    const path = () => id.toWellFormed().split("/").map(encodeURIComponent).join("/");
    return { heading: id || "No id", address: isDoi ? `https://doi.org/${path()}` : undefined };
  };
}

export const origin = ({ heading, address, file }) => [
  address ? externalLink(address, heading) : element("span", {}, heading),
  file && element("span", { className: "file" }, ` · ${file}`),
];
