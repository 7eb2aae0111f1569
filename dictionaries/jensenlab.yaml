description: >
  The dictionary that JensenLab publishes for its tagger, taken as given, with its groups and its
  stop list.
sources:
  - name: JensenLab tagger dictionary
    url: https://download.jensenlab.org/tagger_dictionary.tar.gz
    format: jensenlab
