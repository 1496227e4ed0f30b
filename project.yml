title: spacy-coherence
description: >
  Trains a coherence model on public corpora and packages it as a spaCy pipeline.
  Change a variable with, for example: spacy project run all . --vars.gpu 0

vars:
  # Names the run's folders, and the package: en_coherence_<name>.
  name: quick
  version: 0.1.0
  config: en_sm
  gpu: -1
  workers: 2
  # Where the manifest's files are: an address, or a folder of the same layout.
  mirror: https://raw.githubusercontent.com
  manifest: corpora
  parser: en_core_web_sm
  # The size: words to take, words of those to parse, and training steps.
  words: 5000000
  parse_words: 1000000
  steps: 1500
  eval_frequency: 500
  held_out: 0.02
  # First embeddings: `pretrained` for en_sm, `vectors` for mtl and lcd. Each may be a local path.
  pretrained: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  vectors: en_core_web_md
  # LCD-I's encoder.
  transformer: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  # The licensed corpora of the workflow `farag`: folders of wsj_NNNN.mrg, and of GCDC's CSV files.
  wsj: data/wsj
  gcdc: data/gcdc
  # For the workflow `xu`: WikiExtractor's output, and DBpedia's instance types if you have them.
  dump: data/dump
  types: ""
  # The second paper's categories: those to train on, and all that are taken.
  people: >-
    --train-on Writer --train-on Artist --train-on Athlete --train-on MilitaryPerson
    --train-on OfficeHolder --train-on Politician --train-on Scientist
  categories: >-
    --category Writer --category Artist --category Athlete --category MilitaryPerson
    --category OfficeHolder --category Politician --category Scientist
    --category Plant --category EducationalInstitution --category CelestialBody
  # The folder of the outside judge: for the last table of results, and for the overlap check.
  referee: ""

directories: [data, corpus, training, metrics, packages]

workflows:
  all: [fetch, prepare, train, calibrate, evaluate, package]
  demo: [all-on-sample]
  en_sm:
    [fetch, fetch-benchmarks, prepare-tests, prepare-full, check-overlap, train-en_sm, ship-en_sm]
  en_trf:
    [fetch, fetch-benchmarks, prepare-tests, prepare-full, check-overlap, train-en_trf, ship-en_trf]
  results: [fetch-benchmarks, prepare-tests, prepare-studies, prepare-protocols, studies, report]
  farag: [fetch-benchmarks, prepare-wsj, table-4, prepare-gcdc, table-5]
  farag-wsj: [fetch-benchmarks, prepare-wsj, table-4]
  farag-gcdc: [prepare-gcdc, table-5]
  xu: [fetch-benchmarks, prepare-wsj, table-2, prepare-tests, prepare-dump, tables-3-to-7]
  xu-wsj: [fetch-benchmarks, prepare-wsj, table-2]
  xu-wikipedia: [fetch-benchmarks, prepare-tests, prepare-dump, tables-3-to-7]

commands:
  - name: fetch
    help: Fetch the corpora and verify their checksums
    script:
      - >-
        python -m spacy_coherence fetch assets/${vars.manifest}.yml
        --base "${vars.mirror}" --output data/${vars.manifest}
    deps: ["assets/${vars.manifest}.yml", assets/checksums]
    outputs: ["data/${vars.manifest}"]

  - name: prepare
    help: Clean the texts, split them by document, parse them and write DocBins
    script:
      - >-
        python -m spacy_coherence prepare data/${vars.manifest}
        --manifest assets/${vars.manifest}.yml --output corpus/${vars.name}
        --parser "${vars.parser}" --max-words ${vars.words} --parse-words ${vars.parse_words}
        --held-out ${vars.held_out} --workers ${vars.workers}
    deps: ["assets/${vars.manifest}.yml", "data/${vars.manifest}"]
    outputs: ["corpus/${vars.name}"]

  - name: train
    help: Train, or resume an interrupted training
    script:
      - >-
        python -m spacy_coherence fit configs/${vars.config}.cfg --output training/${vars.name}
        --gpu-id ${vars.gpu} --paths.train corpus/${vars.name}/train
        --paths.dev corpus/${vars.name}/dev --paths.pretrained "${vars.pretrained}"
        --paths.vectors "${vars.vectors}" --paths.transformer "${vars.transformer}"
        --training.max_steps ${vars.steps} --training.eval_frequency ${vars.eval_frequency}
    deps: ["configs/${vars.config}.cfg", "corpus/${vars.name}"]
    outputs: ["training/${vars.name}/model-best"]

  - name: calibrate
    help: Fit the scale of the scores, and the findings, on the dev split
    script:
      - >-
        python -m spacy_coherence calibrate training/${vars.name}/model-best
        corpus/${vars.name}/dev --output training/${vars.name}/model-final --name ${vars.name}
        --gpu-id ${vars.gpu}
    deps: ["training/${vars.name}/model-best", "corpus/${vars.name}/dev"]
    outputs: ["training/${vars.name}/model-final"]

  - name: evaluate
    help: Write the figures of the test split to a metrics file
    script:
      - >-
        python -m spacy evaluate training/${vars.name}/model-final corpus/${vars.name}/test
        --output metrics/${vars.name}.json --gpu-id ${vars.gpu}
    deps: ["training/${vars.name}/model-final", "corpus/${vars.name}/test"]
    outputs: ["metrics/${vars.name}.json"]

  - name: package
    help: Build a wheel that pip installs and spacy.load loads
    script:
      - >-
        python -m spacy package training/${vars.name}/model-final packages
        --name coherence_${vars.name} --version ${vars.version} --build none --force
      # spaCy's own build would download a build environment.
      - >-
        python -m build packages/en_coherence_${vars.name}-${vars.version}
        --wheel --no-isolation --outdir packages
    deps: ["training/${vars.name}/model-final"]
    outputs: ["packages/en_coherence_${vars.name}-${vars.version}-py3-none-any.whl"]

  # A nested call inherits no variable, so this one hands on the ones that a user may set.
  - name: all-on-sample
    help: Run every step offline, on a small model-written sample
    script:
      - >-
        python -m spacy project run all . --vars.name demo --vars.manifest demo
        --vars.mirror assets/demo --vars.held_out 0.15 --vars.steps 100 --vars.workers 1
        --vars.eval_frequency 25 --vars.pretrained none
        --vars.gpu ${vars.gpu} --vars.parser "${vars.parser}"

  - name: prepare-full
    help: Prepare all of the training mix, for the shipped models
    script:
      - >-
        python -m spacy_coherence prepare data/corpora --manifest assets/corpora.yml
        --output corpus/full --parser "${vars.parser}" --max-words 0 --parse-words 3000000
        --held-out 0.02 --workers ${vars.workers}
    deps: [assets/corpora.yml, data/corpora]
    outputs: [corpus/full]

  - name: check-overlap
    help: Refuse that corpus if it shares text with an evaluation set
    script:
      - >-
        python -m shipping.overlap corpus/full --against corpus/ellipse
        --against corpus/wsj-sample --referee "${vars.referee}"
    no_skip: true

  - name: train-en_sm
    help: Train en_sm at full size
    script:
      - >-
        python -m shipping.train configs/en_sm.cfg corpus/full training/en_sm/model-last
        --gpu-id ${vars.gpu} --paths.pretrained "${vars.pretrained}"
        --training.batcher.size 24
    deps: [configs/en_sm.cfg, corpus/full]
    outputs: [training/en_sm/model-last]

  - name: ship-en_sm
    help: Calibrate it, and put it into the package in place of its own
    script:
      - >-
        python -m spacy_coherence calibrate training/en_sm/model-last corpus/full/dev --name en_sm
        --essays corpus/ellipse/test --gpu-id ${vars.gpu} --output training/en_sm/model-final
      - >-
        python -c "import shutil, sys; shutil.copytree(*sys.argv[1:], dirs_exist_ok=True)"
        training/en_sm/model-final/coherence spacy_coherence/weights/en_sm
    deps: [training/en_sm/model-last]

  - name: train-en_trf
    help: Train en_trf at full size
    script:
      - >-
        python -m shipping.train configs/en_trf.cfg corpus/full training/en_trf/model-last
        --gpu-id ${vars.gpu} --passes 5
    deps: [configs/en_trf.cfg, corpus/full]
    outputs: [training/en_trf/model-last]

  - name: ship-en_trf
    help: Calibrate it, and put it into the package in place of its own
    script:
      - >-
        python -m spacy_coherence calibrate training/en_trf/model-last corpus/full/dev --name en_trf
        --essays corpus/ellipse/test --detectors en_sm --limit 120
        --gpu-id ${vars.gpu} --output training/en_trf/model-final
      - >-
        python -c "import shutil, sys; shutil.copytree(*sys.argv[1:], dirs_exist_ok=True)"
        training/en_trf/model-final/coherence spacy_coherence/weights/en_trf
    deps: [training/en_trf/model-last]

  - name: fetch-benchmarks
    help: Fetch the published entity grids with their split, the WSJ sample and ELLIPSE
    script:
      - >-
        python -m spacy_coherence fetch assets/benchmarks.yml
        --base "${vars.mirror}" --output data/benchmarks
    deps: [assets/benchmarks.yml, assets/checksums]
    outputs: [data/benchmarks]

  - name: prepare-tests
    help: Prepare the WSJ sample and ELLIPSE
    script:
      - >-
        python -m spacy_coherence prepare data/benchmarks
        --benchmark wsj-sample --entities
        --parser "${vars.parser}" --workers ${vars.workers} --output corpus/wsj-sample
      - >-
        python -m spacy_coherence prepare data/benchmarks
        --benchmark ellipse
        --parser "${vars.parser}" --workers ${vars.workers} --output corpus/ellipse
    deps: [data/benchmarks]
    outputs: [corpus/wsj-sample, corpus/ellipse]

  - name: prepare-studies
    help: Prepare the first paper's other corpora for docs/results.md
    script:
      - >-
        python -m spacy_coherence fetch assets/wikipedia.yml
        --base "${vars.mirror}" --output data/wikipedia
      - >-
        python -m spacy_coherence prepare data/wikipedia --manifest assets/wikipedia.yml
        --max-words 2000000 --max-sentences 12 --whole-paragraphs --held-out 0.07 --entities
        --parser "${vars.parser}" --workers ${vars.workers} --output corpus/wikipedia
      - python -m spacy_coherence prepare data/benchmarks --benchmark wsj-grids -o corpus/wsj-grids
    deps: [assets/wikipedia.yml, data/benchmarks]
    outputs: [corpus/wikipedia, corpus/wsj-grids]

  - name: prepare-protocols
    help: Prepare Wiki-A, -C and -D from the same articles
    script:
      - >-
        python -m spacy_coherence prepare data/wikipedia --manifest assets/articles.yml
        ${vars.categories} --category City --category Company --category Film --category Language
        --min-sentences 11 --max-sentences 15 --held-out 0.1 --entities
        --parser "${vars.parser}" --workers ${vars.workers} --output corpus/articles
      - python -m spacy_coherence split corpus/articles ${vars.people} --output corpus/wiki
    deps: [assets/articles.yml, data/wikipedia]
    outputs: [corpus/wiki]

  # A study skips its finished runs, and resumes an interrupted one.
  - name: studies
    help: Train and evaluate every model of docs/results.md
    script:
      - >-
        python -m experiments run wsj-grids --results experiments/results --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}" --paths.parser "${vars.parser}"
      - >-
        python -m experiments run wikipedia --results experiments/results --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}" --paths.parser "${vars.parser}"
      - >-
        python -m experiments run ellipse --results experiments/results --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}" --paths.parser "${vars.parser}"
      - >-
        python -m experiments run wiki --results experiments/results --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}" --paths.parser "${vars.parser}"
        --paths.transformer "${vars.transformer}" --referee "${vars.referee}"
      - >-
        python -m experiments run wiki-c --results experiments/results
        --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}"
      - >-
        python -m experiments run wiki-ablations --results experiments/results
        --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}"
    no_skip: true

  - name: report
    help: Write the tables and plots of docs/results.md
    script:
      - python -m experiments report experiments/results --page docs/results.md --figures docs/figures
    no_skip: true

  - name: prepare-wsj
    help: Split and parse the Wall Street Journal of the Penn Treebank
    script:
      - >-
        python -m spacy_coherence prepare "${vars.wsj}" data/benchmarks
        --benchmark wsj --entities
        --parser "${vars.parser}" --workers ${vars.workers} --output corpus/wsj
    deps: ["${vars.wsj}"]
    outputs: [corpus/wsj]

  - name: table-4
    help: Farag & Yannakoudakis's Table 4 and figures at full size, in metrics/tables.md
    script:
      - >-
        python -m experiments run wsj --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}" --paths.parser "${vars.parser}"
      - python -m experiments report metrics
    no_skip: true

  - name: prepare-gcdc
    help: Split and parse GCDC's three domains
    script:
      - >-
        python -m spacy_coherence prepare "${vars.gcdc}/Yahoo_train.csv"
        "${vars.gcdc}/Yahoo_test.csv" --benchmark gcdc
        --parser "${vars.parser}" --workers ${vars.workers} --output corpus/yahoo
      - >-
        python -m spacy_coherence prepare "${vars.gcdc}/Clinton_train.csv"
        "${vars.gcdc}/Clinton_test.csv" --benchmark gcdc
        --parser "${vars.parser}" --workers ${vars.workers} --output corpus/clinton
      - >-
        python -m spacy_coherence prepare "${vars.gcdc}/Enron_train.csv"
        "${vars.gcdc}/Enron_test.csv" --benchmark gcdc
        --parser "${vars.parser}" --workers ${vars.workers} --output corpus/enron
    deps: ["${vars.gcdc}"]
    outputs: [corpus/yahoo, corpus/clinton, corpus/enron]

  - name: table-5
    help: Their Table 5 at full size, in metrics/tables.md
    script:
      - >-
        python -m experiments run yahoo --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}" --paths.parser "${vars.parser}"
      - >-
        python -m experiments run clinton --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}" --paths.parser "${vars.parser}"
      - >-
        python -m experiments run enron --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}" --paths.parser "${vars.parser}"
      - python -m experiments report metrics
    no_skip: true

  - name: table-2
    help: Xu et al.'s Table 2 at full size, in metrics/tables.md
    script:
      - >-
        python -m experiments run xu-wsj --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}" --paths.parser "${vars.parser}"
        --paths.transformer "${vars.transformer}"
      - python -m experiments report metrics
    no_skip: true

  - name: prepare-dump
    help: Prepare Wiki-A, -C and -D from the long paragraphs of a whole Wikipedia dump
    script:
      - >-
        python -m spacy_coherence prepare "${vars.dump}" --format wikiextractor
        ${vars.categories} --types "${vars.types}" --single-paragraphs --min-sentences 11
        --max-sentences 0 --held-out 0.1 --workers ${vars.workers} --output corpus/paragraphs
      - python -m spacy_coherence split corpus/paragraphs ${vars.people} --output corpus/dump
    deps: ["${vars.dump}"]
    outputs: [corpus/dump]

  - name: tables-3-to-7
    help: Their other tables and Figure 2 at full size, in metrics/tables.md
    script:
      - >-
        python -m experiments run dump --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}"
        --paths.transformer "${vars.transformer}"
      - >-
        python -m experiments run dump-c --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}"
        --paths.transformer "${vars.transformer}"
      - >-
        python -m experiments run dump-ablations --jobs ${vars.workers}
        --gpu-id ${vars.gpu} --paths.vectors "${vars.vectors}"
      - python -m experiments report metrics
    no_skip: true
