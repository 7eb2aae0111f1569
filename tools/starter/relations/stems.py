"""The class that a drug's international name tells by its stem. The table is model-labelled."""

import re

_STEMS = {
    "Adrenergic beta-Antagonists": r"(?<!stanoz)olol|carvedilol|labetalol|sotalol",
    "Adrenergic alpha-1 Receptor Antagonists": r"azosin|ulosin|uzosin|odosin",
    "Adrenergic beta-2 Receptor Agonists": r"(?:bu|me|mo|no|lan|ca|da)terol",
    "Angiotensin-Converting Enzyme Inhibitors": r"pril|prilat",
    "Angiotensin II Type 1 Receptor Blockers": r"sartan",
    "Antihypertensive Agents": r"pril|prilat|sartan|dipine|kiren",
    "PCSK9 Inhibitors": r"(?:alir|evol)ocumab|inclisiran",
    "Calcium Channel Blockers": r"dipine|pamil",
    "Hydroxymethylglutaryl-CoA Reductase Inhibitors": r"vastatin",
    "Hypolipidemic Agents": r"fibrate|fibrozil|cetrapib",
    "Factor Xa Inhibitors": r"xaban",
    "Antithrombins": r"gatran|gatroban|[ai](?:li|si|pi)rudin",
    "Anticoagulants": r"parin|parinux|farin|c[o]?umarol|coumon|indione",
    "Platelet Aggregation Inhibitors": r"grel|grelor|fiban",
    "Endothelin Receptor Antagonists": r"entan",
    "Antidiuretic Hormone Receptor Antagonists": r"vaptan",
    "Diuretics": r"thiazide|[os]emide|etanide",
    "Phosphodiesterase 5 Inhibitors": r"afil",
    "Phosphodiesterase 4 Inhibitors": r"milast",
    "Dipeptidyl-Peptidase IV Inhibitors": r"gliptin",
    "Sodium-Glucose Transporter 2 Inhibitors": r"gliflozin",
    "Glucagon-Like Peptide-1 Receptor Agonists": r"(?:lira|sema|dula|albi|taspo)glutide|enatide",
    "Hypoglycemic Agents": (
        r"glitazone|glinide|formin|gliptin|gliflozin|enatide|(?<!tedu|apra|lepa|elsi)glutide"
    ),
    "Proton Pump Inhibitors": r"(?<!pi)prazole|prazan",
    "Histamine H2 Antagonists": r"(?:cime|rani|famo|niza|lafu|roxa)tidine",
    "Histamine H1 Antagonists": r"astine|tadine(?<!mantadine)|tirizine",
    "Leukotriene Antagonists": r"lukast",
    "Serotonin 5-HT3 Receptor Antagonists": r"setron",
    "Serotonin 5-HT1 Receptor Agonists": r"(?<!oxi)triptan",
    "Neurokinin-1 Receptor Antagonists": r"pitant",
    "Calcitonin Gene-Related Peptide Receptor Antagonists": r"gepant",
    "Orexin Receptor Antagonists": r"orexant",
    "Cyclooxygenase 2 Inhibitors": r"coxib",
    "Anti-Inflammatory Agents, Non-Steroidal": r"profen|oxicam|fenac",
    "Anesthetics, Local": r"caine",
    "Anesthetics, Inhalation": r"flurane",
    "Analgesics, Opioid": r"fentanil|fentanyl",
    "Selective Serotonin Reuptake Inhibitors": (
        r"(?:flu|par|dap)oxetine|sertraline|citalopram|voxamine"
    ),
    "Tumor Necrosis Factor Inhibitors": r"(?:inflix|adalim|golim|certoliz)[iu]mab|nercept",
    "Immune Checkpoint Inhibitors": r"(?:pembroliz|nivol|ipilim|atezoliz|durval|avel)umab|plimab",
    "Anti-Anxiety Agents": r"azepam",
    "Antipsychotic Agents": r"peridol|peridone(?<!domperidone)|piprazole",
    "Bone Density Conservation Agents": r"dronate|dronic",
    "Anti-Bacterial Agents": r"cillin|oxacin|cycline|penem|thromycin|ezolid|izolid|^cef[a-z]+",
    "beta-Lactamase Inhibitors": r"bactam",
    "Antifungal Agents": r"conazole|fungin",
    "Antiviral Agents": r"vir|vudine|virine|virdine",
    "Anthelmintics": r"bendazole|antel",
    "Tyrosine Kinase Inhibitors": r"(?<!me)tinib",
    "Protein Kinase Inhibitors": r"metinib|rafenib|ciclib|sertib",
    "Janus Kinase Inhibitors": r"citinib|ruxolitinib",
    "Phosphoinositide-3 Kinase Inhibitors": r"lisib",
    "Poly(ADP-ribose) Polymerase Inhibitors": r"(?<!ini)parib",
    "Proteasome Inhibitors": r"zomib",
    "Histone Deacetylase Inhibitors": r"inostat",
    "Aromatase Inhibitors": r"(?:let|anast|fad|vo)rozole|mestane",
    "Androgen Antagonists": r"lutamide",
    "Antineoplastic Agents": (
        r"platin|taxel|rubicin|tecan|mustine|parib|ciclib|rafenib|(?<!ci)tinib|zomib|lisib"
    ),
    "Antineoplastic Agents, Immunological": r"tu[mxz][iu]?mab",
}
_PATTERNS = {name: re.compile(f"(?:{stems})$") for name, stems in _STEMS.items()}
_FIRST_WORD = re.compile(r"([a-z]+)(?: [a-z]+){0,2}")


def classes_by_stem(drug: str) -> list[str]:
    """The names of MeSH's headings for a generic name, with or without its salt."""
    if not (words := _FIRST_WORD.fullmatch(drug.lower())):
        return []
    return [name for name, pattern in _PATTERNS.items() if pattern.search(words[1])]
