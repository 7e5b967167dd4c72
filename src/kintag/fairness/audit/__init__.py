"""The seven ways in which a collection misleads (McParlane et al., section 3.2), measured."""

from kintag.fairness.audit.findings import Audit
from kintag.fairness.audit.run import audit_collections

__all__ = ["Audit", "audit_collections"]
