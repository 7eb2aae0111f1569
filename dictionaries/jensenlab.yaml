description: >
  The dictionary that JensenLab publishes for its tagger, with its groups and its stop list.
  To have it as given, build from its URL.
guards: true
sources:
  - name: JensenLab tagger dictionary
    url: https://download.jensenlab.org/tagger_dictionary.tar.gz
    format: jensenlab
