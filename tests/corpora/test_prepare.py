import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.training import Corpus
from support import SAMPLE, SENTENCES, TEXTS, T

from spacy_coherence.corpora.formats import CORPUS_READERS
from spacy_coherence.corpora.passages import clean_runs, cut_at_paragraphs, split_text
from spacy_coherence.pipeline.reading import read_doc
from spacy_coherence.readers.read import read_records
from spacy_coherence.readers.record import Options

SPLITS = ("train", "dev", "test")
TREEBANK = """# newdoc id = {0}
# text = {0} can't swim.
1\t{0}\t_\t_\t_\t_\t4\tnsubj\t_\t_
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_
2\tca\t_\t_\t_\t_\t4\taux\t_\t_
3\tn't\t_\t_\t_\t_\t4\tadvmod\t_\t_
4\tswim\t_\t_\t_\t_\t0\troot\t_\t_
5\t.\t_\t_\t_\t_\t4\tpunct\t_\t_

# newpar
1\tLessons\t_\t_\t_\t_\t2\tnsubj:pass\t_\t_
2\tplanned\t_\t_\t_\t_\t0\troot\t_\t_
3\t.\t_\t_\t_\t_\t2\tpunct\t_\t_

"""


def references(folder):
    return [example.reference for example in Corpus(folder)(spacy.blank("en"))]


def test_passages_keep_every_sentence_and_no_document_is_in_two_splits(cli, tmp_path):
    assert cli("prepare", SAMPLE, "-o", tmp_path, "--max-sentences", 4, "--workers", 2)[0] == 0
    splits = [references(tmp_path / split) for split in SPLITS]
    names = [{doc.user_data["document"] for doc in docs} for docs in splits]
    assert sum(map(len, names)) == len(set().union(*names)) == len(TEXTS)
    docs = [doc for docs in splits for doc in docs]
    assert {len(list(doc.sents)) for doc in docs} == {3, 4}
    written = sorted(sentence.text for text in TEXTS for sentence in split_text(text))
    assert sorted(sentence.text for doc in docs for sentence in doc.sents) == written


def test_passages_can_be_whole_paragraphs():
    text = "\n\n".join(" ".join(SENTENCES[:count]) for count in (1, 2, 2, 4, 3))
    sizes = {most: list(map(len, cut_at_paragraphs(split_text(text), most))) for most in (0, 3, 5)}
    assert sizes == {0: [12], 3: [3, 2, 2, 2, 3], 5: [5, 4, 3]}


def test_the_parser_labels_words_and_keeps_the_sentences(corpus):
    for doc in references(corpus / "train"):
        sentences = read_doc(doc, given=False, gold=True).document.sentences
        assert [s.text for s in sentences] == [s.text for s in split_text(doc.text)]
        assert all(s.labels.count("ROOT") == 1 and len(s.labels) == len(s.words) for s in sentences)


def test_gold_labels_come_from_a_treebank_or_its_docbin(cli, tmp_path):
    treebank = tmp_path / "bank.conllu"
    treebank.write_text("".join(map(TREEBANK.format, ["Ann", "Bo", "Cy"])))
    assert cli("prepare", treebank, "--gold", "-o", tmp_path / "first")[0] == 0
    assert cli("prepare", tmp_path / "first", "--gold", "-o", tmp_path / "second")[0] == 0
    for folder in ("first", "second"):
        (doc,) = references(tmp_path / folder / "train")
        document = read_doc(doc, given=False, gold=True).document
        assert [s.labels for s in document.sentences] == [
            ("nsubj", "aux", "advmod", "ROOT", "punct"),
            ("nsubj:pass", "ROOT", "punct"),
        ]
        assert document.sentences[0].text.endswith(" can't swim.")
        assert document.paragraph_starts == {0, 1}


def test_debris_and_reposted_sentences_break_a_run_without_joining_its_neighbours():
    long = "This sentence is long enough to count as boilerplate when it comes back."
    text = f"{long} One. Two. 12 + 34 = 46 (5, 6). Three. {long} Four."
    runs = [[s.text for s in run] for run in clean_runs(split_text(text), set())]
    assert runs == [[long, "One.", "Two."], ["Three."], ["Four."]]


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("wikiextractor", '<doc id="1" url="u" title="Leak">\nLeak\n\n{}\n</doc>\n'),
        ("blog", "---\ntitle: Leak\n---\n{{{{< img\n x >}}}}<h2>Soon.</h2>{}<!-- A note. -->"),
        (
            "cnxml",
            '<document xmlns="http://cnx.rice.edu/cnxml"><content><section><title>Leak</title>'
            '<para>{}</para><para>See <link target-id="f"/>.</para></section>'
            '<section class="summary"><para>No.</para></section></content></document>',
        ),
    ],
)
def test_a_corpus_format_gives_only_its_prose(format, content, tmp_path):
    (tmp_path / "file").write_text(content.format(T))
    (record,) = read_records(tmp_path / "file", Options(), CORPUS_READERS[format])
    assert [sentence.text for sentence in split_text(record.text)] == SENTENCES


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (TEXTS[:2], [], "Too little text"),
        ([*TEXTS, None], ["--strict"], "texts.jsonl:31"),
        (TEXTS, ["--gold"], "no gold dependency labels"),
        (TEXTS, ["--parser", "en_core_web_xl"], "spacy download"),
        (TEXTS, ["--parser", "blank:en"], "no dependency parser"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(cli, tmp_path, rows, options, message):
    srsly.write_jsonl(tmp_path / "texts.jsonl", [{"text": text} for text in rows])
    status, _, errors = cli("prepare", tmp_path / "texts.jsonl", "-o", tmp_path / "out", *options)
    assert (status, message in errors) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["texts.jsonl"]


def test_a_bad_record_is_listed_and_the_rest_are_prepared(cli, tmp_path):
    srsly.write_jsonl(tmp_path / "texts.jsonl", [{"text": text} for text in [None, *TEXTS]])
    assert cli("prepare", tmp_path / "texts.jsonl", "-o", tmp_path / "out")[0] == 1
    summary = srsly.read_json(tmp_path / "out" / "corpus.json")
    assert ["texts.jsonl:1" in cause for cause in summary["unreadable"]] == [True]
    assert sum(split["documents"] for split in summary["splits"].values()) == len(TEXTS)


def test_rated_documents_stay_whole_and_only_a_sample_is_parsed(cli, tmp_path):
    docs = list(spacy.blank("en").pipe(TEXTS))
    for doc in docs:
        doc.cats = {"low": 0.0, "high": 1.0}
    DocBin(docs=docs).to_disk(tmp_path / "rated.spacy")
    options = ["--max-sentences", 3, "--parser", "en_core_web_sm", "--parse-words", 10]
    assert cli("prepare", tmp_path / "rated.spacy", "-o", tmp_path / "out", *options)[0] == 0
    found = references(tmp_path / "out" / "train")
    assert all(doc.text in TEXTS and list(doc.cats) == ["low", "high"] for doc in found)
    assert sum(doc.has_annotation("DEP") for doc in found) == 1


def test_a_folder_of_other_things_is_not_replaced(cli, tmp_path):
    (tmp_path / "thesis.txt").write_text(T)
    assert cli("prepare", SAMPLE, "-o", tmp_path)[0] == 1
    assert (tmp_path / "thesis.txt").read_text() == T


def test_a_contraction_stays_as_it_was_written(tmp_path):
    rows = ["1 Saiu 0 root", "2-3 do _ _", "2 de 4 case", "3 o 4 det", "4 mar 1 obl", "4.1 foi _ _"]
    lines = ["{}\t{}\t_\t_\t_\t_\t{}\t{}\t_\t_".format(*row.split()) for row in rows]
    (tmp_path / "a.conllu").write_text("\n".join(["# newdoc_id = A", *lines]))
    (record,) = read_records(tmp_path / "a.conllu", Options(), CORPUS_READERS["conllu"])
    assert (record.id, record.text) == ("A", "Saiu do mar")
    assert [(token.dep_, token.head.i) for token in record.doc] == [
        ("ROOT", 0),
        ("case", 2),
        ("obl", 0),
    ]
