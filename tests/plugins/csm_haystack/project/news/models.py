from django.db import models


class Story(models.Model):
    title = models.CharField(max_length=200, default="")
    body = models.TextField()
    section = models.CharField(max_length=20, default="home")
    grade = models.CharField(max_length=1, default="a")
    day = models.DateField(default="2024-03-05")
