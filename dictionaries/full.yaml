description: >
  The sources and identifiers of the JensenLab tagger's paper: STRING proteins, non-coding RNAs,
  PubChem, NCBI Taxonomy, GO cellular components, BRENDA tissues and the Disease Ontology.
  Copy this file to choose other organisms.

prefer: [STRING]
guards: true

sources:
  # Proteins: human
  - url: https://stringdb-downloads.org/download/protein.info.v12.0/9606.protein.info.v12.0.txt.gz
  - url: https://stringdb-downloads.org/download/protein.aliases.v12.0/9606.protein.aliases.v12.0.txt.gz
  # Proteins: mouse
  - url: https://stringdb-downloads.org/download/protein.info.v12.0/10090.protein.info.v12.0.txt.gz
  - url: https://stringdb-downloads.org/download/protein.aliases.v12.0/10090.protein.aliases.v12.0.txt.gz
  # Proteins: rat
  - url: https://stringdb-downloads.org/download/protein.info.v12.0/10116.protein.info.v12.0.txt.gz
  - url: https://stringdb-downloads.org/download/protein.aliases.v12.0/10116.protein.aliases.v12.0.txt.gz
  # Proteins: zebrafish
  - url: https://stringdb-downloads.org/download/protein.info.v12.0/7955.protein.info.v12.0.txt.gz
  - url: https://stringdb-downloads.org/download/protein.aliases.v12.0/7955.protein.aliases.v12.0.txt.gz
  # Proteins: fruit fly
  - url: https://stringdb-downloads.org/download/protein.info.v12.0/7227.protein.info.v12.0.txt.gz
  - url: https://stringdb-downloads.org/download/protein.aliases.v12.0/7227.protein.aliases.v12.0.txt.gz
  # Proteins: C. elegans
  - url: https://stringdb-downloads.org/download/protein.info.v12.0/6239.protein.info.v12.0.txt.gz
  - url: https://stringdb-downloads.org/download/protein.aliases.v12.0/6239.protein.aliases.v12.0.txt.gz
  # Proteins: Arabidopsis
  - url: https://stringdb-downloads.org/download/protein.info.v12.0/3702.protein.info.v12.0.txt.gz
  - url: https://stringdb-downloads.org/download/protein.aliases.v12.0/3702.protein.aliases.v12.0.txt.gz
  # Proteins: yeast
  - url: https://stringdb-downloads.org/download/protein.info.v12.0/4932.protein.info.v12.0.txt.gz
  - url: https://stringdb-downloads.org/download/protein.aliases.v12.0/4932.protein.aliases.v12.0.txt.gz
  # Proteins: E. coli K-12
  - url: https://stringdb-downloads.org/download/protein.info.v12.0/511145.protein.info.v12.0.txt.gz
  - url: https://stringdb-downloads.org/download/protein.aliases.v12.0/511145.protein.aliases.v12.0.txt.gz

  # RAIN's names can take the place of these, as a term table: {path: rain.tsv, type: GENE}.
  - name: NCBI Gene, human non-coding RNAs
    url: https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/Mammalia/Homo_sapiens.gene_info.gz
    format: gene_info
    licence: public domain
    gene_types: &rna [ncRNA, rRNA, scRNA, snRNA, snoRNA, tRNA]
  - name: NCBI Gene, mouse non-coding RNAs
    url: https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/Mammalia/Mus_musculus.gene_info.gz
    format: gene_info
    licence: public domain
    gene_types: *rna

  - name: PubChem
    url: https://ftp.ncbi.nlm.nih.gov/pubchem/Compound/Extras/CID-Synonym-filtered.gz
    format: pubchem
    licence: open access; see PubChem's policies
    max_synonyms: 50
    max_name_length: 50
    variants: false

  - name: NCBI Taxonomy
    url: https://ftp.ncbi.nlm.nih.gov/pub/taxonomy/taxdump.tar.gz
    format: taxdump
    exclude_names: \b(uncultured|unclassified|unidentified|environmental samples?)\b

  - name: Gene Ontology, cellular component
    url: https://purl.obolibrary.org/obo/go.obo
    format: obo
    licence: CC BY 4.0
    namespaces: [cellular_component]

  - name: BRENDA Tissue Ontology
    url: https://purl.obolibrary.org/obo/bto.obo
    format: obo

  - name: Disease Ontology
    url: https://purl.obolibrary.org/obo/doid.obo
    format: obo

# The roots of the ontologies, and words too general to tell a reader anything.
drop:
  - {type: DISEASE, names: [disease, syndrome]}
  - {type: SUBCELLULAR_STRUCTURE, names: [cellular component, cellular_component, cell]}
  - {type: TISSUE_AND_ORGAN, names: [animal, plant, whole body, adult]}
