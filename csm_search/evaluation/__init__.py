"""Experiments: retrieval on a test collection, and related pairs against a thesaurus."""

from csm_search.evaluation.baselines import Bo1, Rm3
from csm_search.evaluation.collection import Collection, read_collection
from csm_search.evaluation.keeping import save
from csm_search.evaluation.relations import RelationsReport, RelationsSettings, evaluate_relations
from csm_search.evaluation.retrieval import RetrievalReport, evaluate_retrieval
from csm_search.evaluation.significance import SignTest, sign_test
from csm_search.evaluation.systems import Expander, ExperimentSettings
from csm_search.evaluation.tables import Table
from csm_search.evaluation.terms import TermsReport, TermsSettings, evaluate_terms

__all__ = [
    "Bo1",
    "Collection",
    "Expander",
    "ExperimentSettings",
    "RelationsReport",
    "RelationsSettings",
    "RetrievalReport",
    "Rm3",
    "SignTest",
    "Table",
    "TermsReport",
    "TermsSettings",
    "evaluate_relations",
    "evaluate_retrieval",
    "evaluate_terms",
    "read_collection",
    "save",
    "sign_test",
]
