"""Keeping a home safe for years: examining it, and backing it up."""

from atlas.upkeep.backups import Backup, restore_backup, write_backup
from atlas.upkeep.doctor import Finding, examine

__all__ = ["Backup", "Finding", "examine", "restore_backup", "write_backup"]
