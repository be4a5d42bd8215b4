from django.db import models


class Story(models.Model):
    title = models.CharField(max_length=200, default="")
    body = models.TextField()
    section = models.CharField(max_length=20, default="home")
