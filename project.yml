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

directories: [data, corpus, training, metrics, packages]

workflows:
  all: [fetch, prepare, train, calibrate, evaluate, package]
  demo: [all-on-sample]
  en_sm: [all-at-full-size, ship]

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
        --paths.vectors "${vars.vectors}" --training.max_steps ${vars.steps}
        --training.eval_frequency ${vars.eval_frequency}
    deps: ["configs/${vars.config}.cfg", "corpus/${vars.name}"]
    outputs: ["training/${vars.name}/model-best"]

  - name: calibrate
    help: Fit the scale of the scores on the dev split
    script:
      - >-
        python -m spacy_coherence calibrate training/${vars.name}/model-best
        corpus/${vars.name}/dev --output training/${vars.name}/model-final --name ${vars.name}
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

  # A nested call inherits no variable, so these two hand on the ones that a user may set.
  - name: all-on-sample
    help: Run every step offline, on a small model-written sample
    script:
      - >-
        python -m spacy project run all . --vars.name demo --vars.manifest demo
        --vars.mirror assets/demo --vars.held_out 0.15 --vars.steps 100 --vars.workers 1
        --vars.eval_frequency 25 --vars.pretrained none
        --vars.gpu ${vars.gpu} --vars.parser "${vars.parser}"

  - name: all-at-full-size
    help: Run every step at the size of the shipped weights
    script:
      - >-
        python -m spacy project run all . --vars.name en_sm --vars.words 24000000
        --vars.parse_words 5000000 --vars.steps 6000 --vars.mirror "${vars.mirror}"
        --vars.gpu ${vars.gpu} --vars.workers ${vars.workers} --vars.parser "${vars.parser}"
        --vars.pretrained "${vars.pretrained}"

  - name: ship
    help: Put those weights into the package, in place of its own
    script:
      - >-
        python -c "import shutil, sys; shutil.copytree(*sys.argv[1:], dirs_exist_ok=True)"
        training/en_sm/model-final/coherence spacy_coherence/weights/en_sm
    deps: [training/en_sm/model-final/coherence]
