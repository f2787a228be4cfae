"""`hibana.mllib`, against the products of its own features."""

import numpy as np
import pytest
from hibana.errors import InputError
from hibana.mllib.recommendation import ALS, Rating


@pytest.mark.parametrize("train", [ALS.train, ALS.trainImplicit])
def test_every_answer_is_a_product_of_features(sc, ratings, train):
    rows = ratings[ratings.user < 30].astype(str).to_numpy().tolist()
    model = train(sc.parallelize(rows, 2), 3)
    users, products = (
        dict(side.collect()) for side in (model.userFeatures(), model.productFeatures())
    )
    scores = {(u, p): np.dot(users[u], products[p]) for u in users for p in products}

    def assert_best(found, pairs):
        best = sorted(pairs, key=scores.get, reverse=True)[:2]
        assert list(found) == [
            Rating(*pair, pytest.approx(scores[pair], abs=1e-5)) for pair in best
        ]

    assert model.predict(4, 9) == pytest.approx(scores[4, 9], abs=1e-5)
    assert_best(model.recommendProducts(4, 2), [(4, p) for p in products])
    assert_best(model.recommendUsers(9, 2), [(u, 9) for u in users])
    assert_best(model.recommendProductsForUsers(2).collectAsMap()[4], [(4, p) for p in products])
    assert_best(model.recommendUsersForProducts(2).collectAsMap()[9], [(u, 9) for u in users])
    assert_best(model.predictAll(sc.parallelize([(4, 9), (4, 2**40)])).collect(), [(4, 9)])
    with pytest.raises(InputError, match="does not know the product 999"):
        model.predict(4, 999)


def test_the_metrics_on_rdds_name_what_to_use():
    with pytest.raises(ImportError, match=r"RankingMetrics .* not supported.* RankingEvaluator"):
        from hibana.mllib.evaluation import RankingMetrics  # noqa: F401
