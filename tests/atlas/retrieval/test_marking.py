from atlas.encoders import Reranker


def test_marking_reads_no_passage_a_second_time_and_scores_on_the_rerankers_scale(atlas, monkeypatch):
    read, judge = [], Reranker.judge
    monkeypatch.setattr(Reranker, "judge", lambda reranker, pairs: read.extend(pairs) or judge(reranker, pairs))
    first = atlas.ask("¿Cuántas horas se trabaja al día?", ["sample-en"]).fragments[0]
    assert len(read) == len(set(read)) <= 20
    assert abs(max(sentence.score for sentence in first.sentences) - first.scores["reranker"]) < 0.01
