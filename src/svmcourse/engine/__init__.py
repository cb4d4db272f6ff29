"""From a lesson and uploads to a result. It knows no course folder, LMS or gradebook."""
