"""`predict`, `recommend` and `evaluate`."""

import math
import random
from collections import Counter, defaultdict
from statistics import fmean
from unicodedata import normalize

import pytest


def metrics(output, column="value"):
    return {row["metric"]: float(row[column] or "nan") for row in output.rows}


def test_an_unknown_user_or_item_gets_a_labelled_fallback(hibana, write):
    write("r.csv", "user,item,rating\nu1,i1,4\nu2,i1,2\n")
    write("p.csv", "user,item\nu9,i1\nu1,i1\nu1,i9\n")
    hibana("train r.csv --model m")
    done = hibana("predict m p.csv")
    assert done.column("basis") == ["fallback", "model", "fallback"]
    assert float(done.rows[0]["prediction"]) == pytest.approx(3, abs=0.05)


def test_an_unknown_user_gets_the_most_popular_items(hibana, write):
    write("r.csv", "user,item\na,x\na,y\nb,y\n")
    hibana("train r.csv --model m")
    done = hibana("recommend m --user z")
    assert done.stdout.splitlines()[1:] == ["z,1,y,1,fallback", "z,2,x,0.5,fallback"]
    assert '"z"' in done.stderr


def test_more_factors_than_items_do_not_overfit_the_unseen(hibana, write):
    write("r.csv", "user,item\na,x\nb,y\nc,z\n")
    hibana("train r.csv --model m --rank 8 --iterations 50 --lambda 0.01")
    scores = hibana("recommend m -n 4000000000").column("score")
    assert [float(score) for score in scores] == pytest.approx([0] * 6, abs=0.1)


def test_a_bad_pair_stops_predict_before_any_output(hibana, write):
    write("r.csv", "user,item\na,x\n")
    write("p.csv", "user,item\n" + "a,x\n" * 50_000 + "a,\n")
    hibana("train r.csv --model m")
    done = hibana("predict m p.csv", status=2)
    assert "p.csv:50002" in done.stderr
    assert done.stdout == ""


def test_a_folder_that_is_no_model_is_named(hibana):
    assert "nowhere: is not a model" in hibana("recommend nowhere", status=2).stderr


def ranking_metrics(lists, relevant, items, k):
    found = defaultdict(list)
    for user, wanted in relevant.items():
        places = [place for place, item in enumerate(lists[user], 1) if item in wanted]
        possible = min(k, len(wanted))
        ideal = sum(1 / math.log2(place + 1) for place in range(1, possible + 1))
        found[f"precision@{k}"].append(len(places) / k)
        found[f"recall@{k}"].append(len(places) / len(wanted))
        found[f"ndcg@{k}"].append(sum(1 / math.log2(place + 1) for place in places) / ideal)
        found[f"map@{k}"].append(sum(n / place for n, place in enumerate(places, 1)) / possible)
    listed = {item for user in relevant for item in lists[user]}
    return {name: fmean(values) for name, values in found.items()} | {
        "coverage": len(listed) / items
    }


@pytest.mark.parametrize(("k", "least"), [(10, None), (3, 5)])
def test_metrics_follow_from_the_predictions_and_lists(hibana, write, k, least):
    draw = random.Random(k)
    pairs = {(draw.randrange(200), int(draw.expovariate(1 / 25))) for _ in range(4000)}
    rows = [(u, i, draw.randint(1, 3) + 2 * (u % 2 == i % 2)) for u, i in sorted(pairs)]
    draw.shuffle(rows)
    training, test = rows[600:], [*rows[:600], rows[0], (999, 1, 5), (1, 998, 5), (1, 999, 5)]
    for name, table in [("train.txt", training), ("test.txt", test)]:
        write(name, "".join(f"{u} {i} {v}\n" for u, i, v in table))
    hibana("train train.txt --model m")
    flags = f"--relevant-from {least} -n {k}" if least else ""
    done = hibana(f"evaluate m test.txt {flags}")

    predictions = hibana("predict m test.txt").column("prediction")
    errors = [float(p) - row[2] for p, row in zip(predictions, test, strict=True)]
    seen, relevant, lists = defaultdict(set), defaultdict(set), defaultdict(list)
    for user, item, _ in training:
        seen[user].add(item)
    for user, item, value in test:
        if user in seen and value >= (least or fmean(row[2] for row in training)):
            relevant[user].add(item)
    for row in hibana(f"recommend m -n {k}").rows:
        lists[int(row["user"])].append(int(row["item"]))
    counts = Counter(item for _, item, _ in training)
    assert metrics(done) == pytest.approx(
        ranking_metrics(lists, relevant, len(counts), k)
        | {
            "rmse": math.sqrt(fmean(error**2 for error in errors)),
            "mae": fmean(map(abs, errors)),
            "cold_rows": sum(u not in seen or i not in counts for u, i, _ in test),
        }
    )

    order = sorted(counts, key=lambda item: (-counts[item], item))
    popular = {user: [item for item in order if item not in seen[user]][:k] for user in relevant}
    for name, value in ranking_metrics(popular, relevant, len(counts), k).items():
        assert metrics(done, "baseline")[name] == pytest.approx(value)


def test_pairs_alone_are_all_relevant_and_have_no_errors(hibana, write):
    write("r.csv", "user,item\nu,a\nv,a\nv,b\n")
    write("t.csv", "user,item\nu,b\n")
    hibana("train r.csv --model m")
    found = metrics(hibana("evaluate m t.csv"))
    assert (found["precision@10"], found["recall@10"], found["ndcg@10"]) == (0.1, 1, 1)
    assert "rmse" not in found


def test_movielens_100k_is_predicted_and_ranked_well_by_default(hibana, data):
    hibana("train --model m", data / "ratings/ml-100k/u1.base")
    found = metrics(hibana("evaluate m", data / "ratings/ml-100k/u1.test"))
    assert found["rmse"] <= 0.922
    assert found["ndcg@10"] >= 0.47
    assert found["cold_rows"] == 32


def test_movielens_100k_gives_one_model_for_any_layout(hibana, data):
    lists = []
    for flags in ("", "--partitions 1", "--partitions 7"):
        hibana(f"train --model m --overwrite --seed 1 {flags}", data / "ratings/ml-100k/u1.base")
        lists.append(hibana(f"recommend m -n 5 {flags}").rows)
    assert len(lists[0]) == 4715
    assert lists[0] == lists[1] == lists[2]


def test_a_new_user_gets_the_rest_of_the_genre_of_their_history(hibana, write):
    pairs = [(u, i) for u in range(200) for i in range(6) if (u + i) % 7]
    write("r.csv", "".join(f"u{u},{'jazz' if u % 2 else 'folk'}{i}\n" for u, i in pairs))
    write("h.csv", "user,item\n" + "".join(f"new,jazz{i}\n" for i in range(5)))
    hibana("train r.csv --model m")
    [row] = hibana("recommend m --history h.csv --user new -n 1").rows
    assert (row["user"], row["item"], row["basis"]) == ("new", "jazz5", "model")


def test_a_history_adds_to_a_known_past_and_falls_back_if_it_says_nothing(hibana, write):
    write("r.csv", "user,item\na,x\na,y\nb,y\nb,z\nc,w\n")
    write("h.csv", "user,item,plays\nlost,new,1\na,z,1\n10,y,-1\n9,x,1\n")
    hibana("train r.csv --model m")
    done = hibana("recommend m --history h.csv")
    lists = defaultdict(set)
    for row in done.rows:
        lists[row["user"], row["basis"]].add(row["item"])
    assert list(lists.items()) == [
        (("9", "model"), set("wyz")),
        (("10", "fallback"), set("wxz")),
        (("a", "model"), set("w")),
        (("lost", "fallback"), set("wxyz")),
    ]
    assert "ignoring 1 row" in done.stderr
    chosen = hibana("recommend m --history h.csv --user b --user 9").rows
    assert chosen == hibana("recommend m --user b").rows + done.rows[:3]


def test_a_trained_user_who_liked_nothing_gets_the_fallback(hibana, write, root):
    ratings = (root / "datasets/samples/ratings.csv").read_text().splitlines()[1:]
    pairs = "".join(",".join(line.split(",")[:2]) + ",2\n" for line in ratings)
    write("r.csv", f"user,item,plays\n{pairs}cross,i165,-1\ncross,i206,-3\n")
    hibana("train r.csv --model m")
    popular = hibana("recommend m --user stranger -n 999").column("item")
    done = hibana("recommend m --user cross -n 999")
    assert done.column("item") == [item for item in popular if item not in ("i165", "i206")]
    assert set(done.column("basis")) == {"fallback"}


def test_allow_and_deny_lists_hold_for_every_kind_of_list(hibana, write, root):
    hibana("train --model m --implicit --rank 8", root / "datasets/samples/ratings.csv")
    write("allow.csv", "item,stock\r\n" + "".join(f"i{n},3\r\n" for n in range(100)) + "gone,1\r\n")
    write("deny.txt", "# sold out\n" + "".join(f'"i{n}"\n' for n in range(0, 250, 2)))
    passing = {f"i{n}" for n in range(1, 100, 2)}
    for line, column in [
        ("recommend m --user u3", "item"),
        ("recommend m --user stranger", "item"),
        ("similar m --item i8", "similar"),
    ]:
        everything = hibana(f"{line} -n 1000").column(column)
        done = hibana(f"{line} --allow allow.csv --deny deny.txt")
        assert done.column(column) == [item for item in everything if item in passing][:10]
        assert 'allow.csv:102: ignoring "gone"' in done.stderr
    assert set(hibana("recommend m --allow allow.csv --deny deny.txt").column("item")) <= passing
    write("indexed.csv", ",Item ID\n0,i5\n1,i7\n")
    done = hibana("recommend m --user stranger --allow indexed.csv")
    assert (sorted(done.column("item")), "ignoring" in done.stderr) == (["i5", "i7"], False)
    write("none.txt", "# nothing is in stock\n")
    assert hibana("recommend m --allow none.txt").rows == []


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("id,product_id,reason\n1,100,x\n", ["100"]),
        ("id,artist,reason\n100,Abba,x\n", ["100"]),
        ("id,item\n12,100\n", ["100"]),
        ("row,sku\n12,100\n", ["100"]),
        ("user,artistID\n12,100\n", ["100"]),
    ],
)
def test_the_items_of_a_list_are_found_beside_other_ids(hibana, write, text, allowed):
    write("r.csv", "user,item\na,12\na,100\na,174\n")
    write("list.csv", text)
    hibana("train r.csv --model m")
    assert hibana("recommend m --user new --allow list.csv").column("item") == allowed


def test_a_list_that_may_mean_other_items_says_so(hibana, write):
    write("r.csv", "user,item\na,12\na,100\na,174\n")
    write("both.csv", "id,movieId,title\n12,100,Up\n")
    write("line.txt", "100,12,174\n")
    hibana("train r.csv --model m")
    for flag in ("--deny", "--titles"):
        refusal = hibana(f"recommend m {flag} both.csv", status=2).stderr
        assert 'both "id" and "movieId" hold items' in refusal
    assert "only the first item of a line" in hibana("recommend m --deny line.txt").stderr


def test_a_history_adds_to_a_trained_count_and_replaces_a_trained_rating(hibana, write):
    write("h.csv", "user,item,value\na,x,1\n")
    for heading, value in [("plays", "5"), ("rating", "1")]:
        write("r.csv", f"user,item,{heading}\na,x,4\na,z,5\nb,x,2\nb,y,3\n")
        hibana("train r.csv --model m --overwrite")
        rows = hibana("explain m --history h.csv --user a --item y").rows
        assert {row["because"]: row["value"] for row in rows}["x"] == value
    write("times.csv", "a,x,881250949\n")
    assert "outside the model's scale" in hibana("recommend m --history times.csv", status=2).stderr


def test_an_item_that_nobody_liked_has_no_similar_items_and_no_audience(hibana, write, root):
    ratings = (root / "datasets/samples/ratings.csv").read_text().splitlines()[1:]
    pairs = "".join(",".join(line.split(",")[:2]) + ",2\n" for line in ratings)
    write("r.csv", f"user,item,plays\n{pairs}u3,flop,-1\n")
    hibana("train r.csv --model m")
    for command in ("similar", "audience"):
        assert set(hibana(f"{command} m --item flop --item i8").column("item")) == {"i8"}


TITLES = {
    "quoted": (
        b'movieId,title,genres\n1,"Salt, ""Pepper""",a|b\n02,Caf\xc3\xa9,"x\n3,y"\n3,Up,c\n',
        ['Salt, "Pepper"', "Up", "Café"],
    ),
    "stray quotes": (
        b'id\tname\turl\r\n1\t"Odd Al" Y\tu\r\n02\t"Open\tu\r\n3\t12"\tu\r\n',
        ['"Odd Al" Y', '12"', '"Open'],
    ),
    "latin-1": (b"1|Mis\xe9rables, Les|1995||0\n02|B|1996||1\n", ["Misérables, Les", "", "B"]),
    "colons": (b"1::A: B (1)::x|y\n02::C::x\n2::Not C::x\n", ["A: B (1)", "", "C"]),
    "commas": (b"songId,title\n1,Good, Bad, Ugly\n02,B\n3,C\n", ["Good, Bad, Ugly", "C", "B"]),
}


def test_titles_are_read_from_untidy_catalogues(hibana, write):
    write("r.csv", "user,item\na,1\na,02\na,3\n")
    hibana("train r.csv --model m")
    for kind, (content, titles) in TITLES.items():
        write("titles", content)
        done = hibana("recommend m --user new --titles titles")
        assert done.column("title") == titles, kind
        assert ("titles for 2 of the model's 3" in done.stderr) == ("" in titles)


@pytest.mark.parametrize(
    ("ratings", "catalogue", "item", "title"),
    [
        ("ml-100k/u.data", "u.item", "1", "Toy Story (1995)"),
        ("ml-latest-small/ratings.csv", "movies.csv", "11", "American President, The (1995)"),
        ("lastfm-2k/user_artists.dat", "artists.dat", "1686", '"Weird Al" Yankovic'),
        ("movietweetings-10k/ratings.dat", "movies.dat", "0007264", "The Rink (1916)"),
    ],
)
def test_public_catalogues_name_every_item(hibana, data, ratings, catalogue, item, title):
    path = data / "ratings" / ratings
    hibana("train --model m --implicit --rank 2 --iterations 1", path)
    rows = hibana("recommend m --user new -n 99999 --titles", path.with_name(catalogue)).rows
    titles = {row["item"]: row["title"] for row in rows}
    assert titles[item] == title
    assert all(titles.values())


def test_a_question_that_has_no_answer_is_refused(hibana, write):
    write("r.csv", "user,item\na,x\nb,y\n")
    hibana("train r.csv --model m")
    for line in ("similar m --item q", "audience m --item q", "explain m --user q"):
        done = hibana(line, status=2)
        assert '"q"' in done.stderr
        assert done.stdout == ""


@pytest.mark.parametrize(("trained", "asked"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_in_its_other_unicode_form_gets_the_same_answers(hibana, write, trained, asked):
    write("r", normalize(trained, "user,item,rating\nZoë,Thé,5\nZoë,b,2\nAl,Thé,4\nAl,Café,5\n"))
    write("titles", normalize(trained, "item,title\nCafé,Coffee\n"))
    write("new", normalize(trained, "user,item,rating\nZoë,b,5\nRené,Thé,5\n"))
    hibana("train r --model m")

    def answers(form):
        write("test", normalize(form, "user,item,rating\nZoë,Café,5\n"))
        lines = [
            "predict m test",
            "evaluate m test",
            "recommend m --user Zoë --user René --history new",
            "explain m --user Zoë --item Café --titles titles",
            "similar m --item Thé",
        ]
        return [hibana(normalize(form, line)).stdout for line in lines]

    expected, found = answers(trained), answers(asked)
    assert [normalize(trained, text) for text in found] == expected
    assert "fallback" not in "".join(expected)
    assert normalize(asked, "\nZoë,Café,") in found[0]
    assert normalize(asked, "\nZoë,1,") + normalize(trained, "Café,") in found[2]


def test_two_forms_of_a_name_that_were_both_trained_stay_apart(hibana, write):
    forms = [normalize(form, "Zoë") for form in ("NFC", "NFD")]
    write("r", f"user,item\n{forms[0]},a\n{forms[1]},b\n")
    hibana("train r --model m")
    assert hibana("recommend m --user", forms[0], "--user", forms[1]).column("item") == ["b", "a"]


def test_a_file_of_users_gives_the_lists_of_those_users_alone(hibana, write):
    write("r.csv", "user,item\na,x\na,y\nb,y\n007,z\n")
    hibana("train r.csv --model m")
    expected = hibana("recommend m --user 007 --user new --user a --user 7")
    assert '"new" and 1 more' in expected.stderr
    for text in ("007\nnew\na\n7\n", "Town,Customer ID\r\nx,007\r\nx,new\r\nx,a\r\nx,7\r\n"):
        write("users.csv", text)
        assert hibana("recommend m --users users.csv").stdout == expected.stdout
    write("users.csv", "")
    assert hibana("recommend m --users users.csv").rows == []
    write("users.csv", "a,b\n")
    assert "users.csv:1: several users" in hibana("recommend m --users users.csv", status=2).stderr


def test_evaluate_says_when_the_model_was_trained_on_test_rows(hibana, write):
    write("r.csv", "user,item,rating\na,x,5\na,y,1\nb,y,4\nb,z,2\n")
    write("fair.csv", "user,item,rating\na,z,5\nb,x,4\n")
    write("leaky.csv", "user,item,rating\na,z,5\nb,y,4\na,y,1\nnew,y,3\n")
    hibana("train r.csv --model m")
    assert hibana("evaluate m fair.csv").stderr == ""
    assert hibana("evaluate m leaky.csv").stderr.count("2 of the 4 test rows") == 1


def test_all_lines_of_a_file_of_users_are_read_one_way(hibana, write):
    write("r.csv", 'user,item\na,x\na,y\nb,y\nb,z\n"Doe, J",z\n')
    write("h.csv", "user,item\nn,y\n")
    hibana("train r.csv --model m")
    line = "recommend m -n 1 --users users.csv"
    for text, users in {
        "a,Oslo\nnew,Bergen\n": ["a", "new"],
        "new;Bergen, N\na;Oslo\nother\n": ["new", "a", "other"],
        "Doe, J\nRoe, R\n": ["Doe, J", "Roe, R"],
        '"Roe, R"\n': ["Roe, R"],
    }.items():
        write("users.csv", text)
        assert hibana(line).column("user") == users
    for text in ("a,Oslo\nDoe, J\nn,Bergen\n", "n,Bergen\n"):
        write("users.csv", text)
        assert "--separator users=comma" in hibana(line, status=2).stderr
    assert hibana(f"{line} --separator users=comma").column("user") == ["n"]
    folded = hibana("recommend m -n 1 --user n --history h.csv")
    assert hibana(f"{line} --history h.csv").stdout == folded.stdout
