"""Keeping a home safe for years: examining it, repairing it, and backing it up."""

from atlas.upkeep.backups import Backup, write_backup
from atlas.upkeep.doctor import examine
from atlas.upkeep.findings import Finding
from atlas.upkeep.repairs import repair_home
from atlas.upkeep.restoring import restore_backup

__all__ = ["Backup", "Finding", "examine", "repair_home", "restore_backup", "write_backup"]
