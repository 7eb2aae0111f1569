// Written for this page. It has every built-in type, and an abbreviation that it defines.

export const EXAMPLE = `\
Cystic fibrosis (CF) is caused by mutations in CFTR, which encodes a chloride channel of the \
plasma membrane. The commonest mutant protein misfolds and is retained in the endoplasmic \
reticulum. In the lung, thick mucus then shelters Pseudomonas aeruginosa and Staphylococcus \
aureus, and neutrophils drawn in by CXCL8 drive the damage that ends in bronchiectasis.

People with CF often lose the function of the pancreas too, and many develop diabetes. Ivacaftor \
holds the CFTR channel open, while inhaled tobramycin and oral azithromycin keep P. aeruginosa \
in check. Variants of TGFB1 and SLC26A9 may explain why the disease runs so differently from one \
person to the next.`;
