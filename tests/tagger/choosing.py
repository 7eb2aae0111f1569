"""A small dictionary with priors, as the starter has them, and what it must find."""

from mamba.tagger import IndexTagger, IndexWriter, NameRule

# id, type, organism, then each name with its prior. `?` marks one that needs a definition.
_ENTITIES = """
TP53 GENE 9606 TP53=15 p53=10
m:Trp53 GENE 10090 Trp53=15 p53=10 TP53=8
r:Tp53 GENE 10116 Tp53=15 p53=10
PTEN GENE 9606 PTEN=15 MMAC1=7
m:Pten GENE 10090 Pten=15
CDC42 GENE 9606 CDC42=14
y:CDC42 GENE 4932 CDC42=13
f:Cdc42 GENE 7227 Cdc42=13
y:URA3 GENE 4932 URA3=13
a:FLC GENE 3702 FLC=12
EGFR GENE 9606 EGFR=15 epidermal_growth_factor_receptor=15
EGF GENE 9606 EGF=15 epidermal_growth_factor=15
KRAS GENE 9606 KRAS=15
BRAF GENE 9606 BRAF=15
BRCA1 GENE 9606 BRCA1=15
BRCA2 GENE 9606 BRCA2=15 breast_cancer_2=6
IL4 GENE 9606 IL4=14 interleukin_4=14
IL5 GENE 9606 IL5=14 interleukin_5=14
IL13 GENE 9606 IL13=14
IL1A GENE 9606 IL1A=14 IL-1_alpha=9
IL1B GENE 9606 IL1B=14 IL-1_beta=9
CDKN2A GENE 9606 CDKN2A=15
CDKN2B GENE 9606 CDKN2B=14
CDKN1B GENE 9606 CDKN1B=14 p27=11
PSMD9 GENE 9606 PSMD9=12 p27=3
CD4 GENE 9606 CD4=15
CD44 GENE 9606 CD44=15
TGFB1 GENE 9606 TGFB1=15 TGF-beta1=10
DMD GENE 9606 DMD=14
CHKA GENE 9606 choline_kinase_alpha=9 CK=6
SOD1 GENE 9606 SOD1=15 ALS=6
JUN GENE 9606 JUN=15
POU5F1 GENE 9606 POU5F1=14 Oct4=10
TOP3A GENE 9606 TOP3A=12 TOP3=6
RPS3A GENE 9606 RPS3A=12 S3A=6
GCA GENE 9606 GCA=12
MET GENE 9606 MET=15
KIT GENE 9606 KIT=15
PDF GENE 9606 PDF=12?
INS GENE 9606 INS=15 insulin=10
PIR GENE 9606 PIR=12 pirin=8
claudin GENE_FAMILY 0 claudin=12
p38 GENE_FAMILY 0 p38=12
AIMP2 GENE 9606 AIMP2=12 p38=6
insulin CHEMICAL 0 insulin=13
aspirin CHEMICAL 0 aspirin=14
creatine CHEMICAL 0 creatine=12
PGE2 CHEMICAL 0 PGE2=10
B6 CHEMICAL 0 vitamin_B6=12
B12 CHEMICAL 0 vitamin_B12=12
T1D DISEASE 0 type_1_diabetes=12
T2D DISEASE 0 type_2_diabetes=12
T-DXd CHEMICAL 0 trastuzumab_deruxtecan=12
B CHEMICAL 0 vitamin_B=9
duchenne DISEASE 0 Duchenne_muscular_dystrophy=13 DMD=11
als DISEASE 0 amyotrophic_lateral_sclerosis=13 ALS=11
epilepsy DISEASE 0 epilepsy=14
seizures DISEASE 0 seizures=14 epilepsy=3
breast-cancer DISEASE 0 breast_cancer=10
ovarian-cancer DISEASE 0 ovarian_cancer=10
lung-cancer DISEASE 0 lung_cancer=10
hepatitis-B DISEASE 0 hepatitis_B=13
hepatitis-C DISEASE 0 hepatitis_C=13
asthma DISEASE 0 asthma=14
sarcoma DISEASE 0 sarcoma=14
liver TISSUE_AND_ORGAN 0 liver=14
breast TISSUE_AND_ORGAN 0 breast=14
complex-I SUBCELLULAR_STRUCTURE 0 complex_1=6
mouse ORGANISM 10090 mouse=12 mice=10
rat ORGANISM 10116 rat=12 rats=10
zebrafish ORGANISM 7955 zebrafish=12
tobacco ORGANISM 4097 tobacco=12
pylori ORGANISM 210 Helicobacter_pylori=13 H._pylori=9
subtilis ORGANISM 1423 Bacillus_subtilis=13
pokeweed ORGANISM 3527 Phytolacca_americana=12 P._americana=5
cockroach ORGANISM 6978 Periplaneta_americana=12
HIV ORGANISM 11676 human_immunodeficiency_virus=13
colon-moth ORGANISM 5 E._colon=2
A549 CELL_LINE 9606 A549=14
T47D CELL_LINE 9606 T47D=14
"""


def build(path, own=()):
    """`own` has the user's names, each with an entity's id."""
    with IndexWriter(path) as writer:
        handles = {}
        for line in _ENTITIES.strip().splitlines():
            id, type, organism, *names = line.split()
            named = [name.replace("_", " ").split("=") for name in names]
            handles[id] = writer.add_entity(id, type, named[0][0], organism=int(organism))
            for name, weight in named:
                prior = int(weight.rstrip("?"))
                rules = NameRule.FALLBACK * (prior < 5) | NameRule.DEFINED_ONLY * ("?" in weight)
                writer.add_name(handles[id], name, rules, prior)
        for name, id in own:
            writer.add_name(handles[id], name, NameRule.OWN)
    return IndexTagger(path)


def found(matches):
    return " ".join("|".join(match.ids) for match in matches)


ORGANISMS = [
    ("Human p53 and mouse p53 differ.", "TP53 mouse m:Trp53"),
    ("Mice lost p53. Mice died. In patients, p53 was kept.", "mouse m:Trp53 mouse TP53"),
    ("Rats were fed. Then p53 rose.", "rat r:Tp53"),
    ("p53 in mice and rats", "m:Trp53|r:Tp53 mouse rat"),
    ("Pten is lost, as is PTEN.", "m:Pten PTEN"),
    ("Mice were fed. In A549 cells, p53 rose.", "mouse A549 TP53"),
    ("p53 was stained with a mouse monoclonal antibody.", "TP53 mouse"),
    ("p53 fell in tumours grown in nude mice.", "TP53 mouse"),
    ("Mice lack MMAC1.", "mouse m:Pten"),
    ("Mice lack EGFR.", "mouse EGFR"),
    ("In yeast, CDC42 acts and EGFR does not.", "y:CDC42"),
    ("Flies need Cdc42.", "f:Cdc42"),
    ("In zebrafish, p53 rose.", "zebrafish"),
    ("Patients have p53, unlike zebrafish p53.", "TP53 zebrafish"),
    ("In Bacillus subtilis, CDC42 is absent.", "subtilis"),
    ("Helicobacter pylori infection lowers p53.", "pylori TP53"),
    ("The human immunodeficiency virus binds CD4.", "HIV CD4"),
    ("Helicobacter pylori activates EGFR.", "pylori EGFR"),
    (
        "EGFR rose. It did. So it is. A zebrafish extract had no effect. We end. So.",
        "EGFR zebrafish",
    ),
    ("Mice carry hPTEN and pEGFR.", "mouse PTEN EGFR"),
    ("The URA3 gene was used.", "y:URA3"),
    ("FLC delays flowering.", "a:FLC"),
    ("Patients had FLC.", ""),
    ("Patients had URA3.", ""),
]
PRIORS = [
    ("p27 rose.", "CDKN1B"),
    ("p27, or PSMD9, rose.", "PSMD9 PSMD9"),
    ("Epilepsy brings seizures.", "epilepsy seizures"),
    ("ALS is fatal.", "als"),
    ("p38 was active.", "p38"),
    ("Insulin rose.", "insulin INS"),
    ("The insulin gene", "INS"),
    ("The ALS gene", "SOD1"),
    ("Boys with DMD", "duchenne"),
    ("Duchenne muscular dystrophy (DMD) and the DMD gene", "duchenne duchenne DMD"),
    ("We sent a PDF.", ""),
    ("PDF binds the PDF gene.", "PDF PDF"),
]
DEFINITIONS = [
    ("Creatine kinase (CK) rose.", ""),
    ("Killer intestinal transferase (KIT) rose.", ""),
    ("A choline-specific kinase (CK) rose.", "CHKA"),
    ("Kirsten rat sarcoma (KRAS) is common. KRAS", "KRAS KRAS"),
    ("Trastuzumab deruxtecan (T-DXd)", "T-DXd T-DXd"),
    ("Metastatic breast cancer (mBC). mBC recurs.", "breast-cancer breast-cancer breast-cancer"),
    ("The epidermal growth factor (EGF) receptor binds EGF.", "EGFR EGF"),
    ("Epidermal growth factor (EGF) binds.", "EGF EGF"),
    ("Interleukin (IL)-4 and -5, and interleukin (IL) 13", "IL4 IL5 IL13"),
    ("We gave interleukin (IL) 4 times, and interleukin (IL) 5.2 pg.", ""),
    ("P. americana grew.", "pokeweed"),
    ("P. americana ran, as Periplaneta americana does.", "cockroach cockroach"),
    ("Pyrgomorpha americana hops. P. americana eats.", ""),
    ("Helicobakter pylori, or H. pylori", "pylori"),
]
FRAGMENTS = [
    ("liver X receptor", ""),
    ("liver enzymes and liver kinases", "liver liver"),
    ("p53-binding protein", ""),
    ("mTOR complex 1", ""),
    ("pirin receptors and the CD4 receptor", "CD4"),
    ("tobacco mosaic virus", ""),
    ("the Asthma Control Questionnaire", ""),
]
PLACES = [
    ("See https://example.org/egfr/tp53 for EGFR, or www.kras.org.", "EGFR"),
    ("Write to jun@example.org on doi:10.1000/egfr.1", ""),
    ("Jun et al. found Jun (Jun, 2019; Li and Jun 2020).", "JUN"),
    ("Jun K, Li AB, et al.", ""),
    ("On Oct 4 and by Oct 4, 2019, Oct 4 protein rose.", "POU5F1"),
    ("We met Oct 4.", ""),
    ("1. Jun S, Kit AB. On EGFR. Nature. 2019;5:1.", "EGFR"),
    ("Figures 2B and S3A show S3A.", "RPS3A"),
    ("5'-GCA TGT GGT-3' binds GCA.", "GCA"),
    ("PATIENTS WHO MET THE CRITERIA FOR ASTHMA", "asthma"),
    ("EGFR, MET, KIT AND KRAS", "EGFR MET KIT KRAS"),
    ("The top 3 had a low eGFR, i.e. colon.", ""),
    ("We gave IL 4 times.", ""),
]
COORDINATION = [
    ("BRCA1/2", "BRCA1 BRCA2"),
    ("IL-4, -5 and -13", "IL4 IL5 IL13"),
    ("IL-4, 5, and 13 rose.", "IL4"),
    ("IL-4, 5, and 13 were high.", "IL4 IL5 IL13"),
    ("IL-4 and 5 patients", "IL4"),
    ("IL-4, 5.2 pg", "IL4"),
    ("IL-1α/β and CDKN2A/B", "IL1A IL1B CDKN2A CDKN2B"),
    ("hepatitis B or C", "hepatitis-B hepatitis-C"),
    ("hepatitis B and C-reactive protein", "hepatitis-B"),
    ("lung, breast, and ovarian cancer", "lung-cancer breast-cancer ovarian-cancer"),
    ("Vitamins B6 and B12; vitamin B12 or B6", "B6 B12 B12 B6"),
    ("type 1 and 2 diabetes", "T1D T2D"),
    ("asthma and lung cancer", "asthma lung-cancer"),
]
TYPOGRAPHY = [
    ("as-\npirin and as\u00ad\npirin", "aspirin aspirin"),
    ("to de-\nliver", ""),
    ("asthma12 and breast cancer2–4", "asthma breast-cancer"),
    ("asthma¹,² and breast cancer²", "asthma breast-cancer"),
    ("CD4⁴, CD44, CD4(4) and CD4-\n4", "CD4 CD44 CD4 CD4"),
    ("claudin99", ""),
    ("vitamin B(6), PGE(2) and vitamin B(99)", "B6 PGE2"),
    ("TGF-ß1", "TGFB1"),
    ("BRAFV600E in T47D", "BRAF HGVS:p.V600E T47D"),
]
CASES = ORGANISMS + PRIORS + DEFINITIONS + FRAGMENTS + PLACES + COORDINATION + TYPOGRAPHY
