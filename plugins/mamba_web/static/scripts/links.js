// From an identifier to its database's page.

import { element } from "./dom.js";

const NCBI = "https://www.ncbi.nlm.nih.gov";
const oboTerm = (prefix) => [prefix.toLowerCase(), `https://purl.obolibrary.org/obo/${prefix}_`];
// By prefix in lower case. The rest of the identifier is appended.
const DATABASES = new Map([
  ["chebi", "https://www.ebi.ac.uk/chebi/searchId.do?chebiId=CHEBI:"],
  ["cid", "https://pubchem.ncbi.nlm.nih.gov/compound/"],
  ["cvcl", "https://www.cellosaurus.org/CVCL_"],
  ["dbsnp", `${NCBI}/snp/`],
  ["ensembl", "https://www.ensembl.org/id/"],
  ["go", "https://www.ebi.ac.uk/QuickGO/term/GO:"],
  ["hgnc", "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/HGNC:"],
  ["mesh", "https://meshb.nlm.nih.gov/record/ui?ui="],
  ["mgi", "https://www.informatics.jax.org/marker/MGI:"],
  ["ncbigene", `${NCBI}/gene/`],
  ["ncbitaxon", `${NCBI}/Taxonomy/Browser/wwwtax.cgi?id=`],
  ["omim", "https://omim.org/entry/"],
  ["rgd", "https://rgd.mcw.edu/rgdweb/report/gene/main.html?id="],
  ["string", "https://string-db.org/network/"],
  ["uniprot", "https://www.uniprot.org/uniprotkb/"],
  ...["BTO", "CL", "DOID", "ENVO", "HP", "MONDO", "MP", "UBERON"].map(oboTerm),
]);

// A JensenLab dictionary writes these without a prefix.
function asCurie(id, type) {
  if (type === "ORGANISM" && /^\d+$/.test(id)) return `NCBITaxon:${id}`;
  return id.replace(/^CID[ms]0*(?=\d+$)/, "CID:").replace(/^(?=ENS[A-Z]+\d{11}$)/, "Ensembl:");
}

// An identifier of an unknown database stays text: a lab's own must not be sent anywhere.
export function identifier(id, type) {
  const [, prefix = "", local] = /^([^:]+):(.+)$/.exec(asCurie(id, type)) ?? [];
  const base = DATABASES.get(prefix.toLowerCase());
  if (!base) return element("span", { className: "id" }, id);
  return externalLink(base + encodeURIComponent(local), id, "id");
}

export const externalLink = (href, words, className = "") =>
  element("a", { href, className, target: "_blank", rel: "noreferrer" }, words);

export const articleAddress = (id) =>
  id.startsWith("PMC")
    ? `https://pmc.ncbi.nlm.nih.gov/articles/${encodeURIComponent(id)}/`
    : `https://pubmed.ncbi.nlm.nih.gov/${encodeURIComponent(id)}/`;
