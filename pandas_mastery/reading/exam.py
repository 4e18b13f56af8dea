from pandas_mastery.reading.reader import Exam

__all__ = ["Exam"]
